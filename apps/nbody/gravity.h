// The bodies, and Newton's gravity between two of them, with G = 1. C and CUDA both compile this.
#pragma once

#include "compute/element.h"

// The arrays are padded with bodies of no mass, to an odd number of tiles of this many.
enum {
    NBODY_TILE = 256
};

// Each is 16 bytes, so that a GPU moves it at one go.
typedef struct FERRY_ALIGNED(16) nbody_body {
    float x, y, z;
    float mass;
} nbody_body;

// A velocity in the simulation, and a position in the frame. `look` is as in star.glsl.
typedef struct FERRY_ALIGNED(16) nbody_vector {
    float x, y, z;
    uint32_t look;
} nbody_vector;

typedef struct nbody_arrays {
    int count;
    int padded;
    // Squared, and never quite 0, so that a body's pull on itself is 0 and not NaN.
    float softening2;
    int tiles_per_launch; // of a GPU's sums over all pairs
    // The tiles whose bodies this device moves: all of them, unless the work is split.
    int first_tile;
    int end_tile;
    nbody_body *bodies;
    nbody_vector *velocities;
    float *forces;   // [axis][padded]
    float *energies; // each body's share
} nbody_arrays;

static inline int nbody_first_own(const nbody_arrays *arrays) {
    const int first = arrays->first_tile * NBODY_TILE;
    return first < arrays->count ? first : arrays->count;
}

// Not counting the padding.
static inline int nbody_own_count(const nbody_arrays *arrays) {
    const int end = arrays->end_tile * NBODY_TILE;
    return (end < arrays->count ? end : arrays->count) - nbody_first_own(arrays);
}

// Which of a tile's pairs to work out. The near ones are those with the device's own tiles.
typedef enum nbody_reach {
    NBODY_NEAR = 1,
    NBODY_FAR = 2,
    NBODY_NEAR_AND_FAR = 3,
} nbody_reach;

typedef struct nbody_pair {
    float x, y, z;  // from the body to the other
    float nearness; // 1 / distance
} nbody_pair;

// Plummer's softening spreads each mass into a small cloud, so that no force is infinite.
COMPUTE_ELEMENT nbody_pair nbody_pair_of(nbody_body body, nbody_body other, float softening2) {
    const float x = other.x - body.x, y = other.y - body.y, z = other.z - body.z;
    const nbody_pair pair = {x, y, z, compute_inverse_sqrt(softening2 + x * x + y * y + z * z)};
    return pair;
}

// The force on the body is this times the pair's vector, and on the other the opposite.
COMPUTE_ELEMENT float nbody_pull(nbody_body body, nbody_body other, nbody_pair pair) {
    return (pair.nearness * body.mass) * (pair.nearness * other.mass) * pair.nearness;
}

// `potential` is the sum of mass / distance over the others. Each pair shares its energy.
COMPUTE_ELEMENT float nbody_energy(const nbody_arrays *arrays, int i, float potential) {
    const nbody_vector v = arrays->velocities[i];
    return arrays->bodies[i].mass * (v.x * v.x + v.y * v.y + v.z * v.z - potential) / 2;
}
