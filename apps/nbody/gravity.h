// Newton's gravity and the leapfrog, one body at a time, with G = 1. C and CUDA both compile this.
//
//     kick   v += a dt / 2
//     drift  x += v dt
//            a  = the pull of every other body
//     kick   v += a dt / 2
//
// Each line can be undone exactly, which is why the energy wobbles and does not drift away.
#pragma once

#include "compute/element.h"

// The arrays are padded with bodies of no mass, to an odd number of tiles of this many.
enum {
    NBODY_TILE = 256
};

// Each is 16 bytes, so that a GPU moves it at one go.
typedef struct __attribute__((aligned(16))) nbody_body {
    float x, y, z;
    float mass;
} nbody_body;

// A velocity in the simulation, and a position in the frame. `look` is as in stars.vert.
typedef struct __attribute__((aligned(16))) nbody_vector {
    float x, y, z;
    uint32_t look;
} nbody_vector;

typedef struct nbody_arrays {
    int count;
    int padded;
    // Squared, and never quite 0, so that a body's pull on itself is 0 and not NaN.
    float softening2;
    nbody_body *bodies;
    nbody_vector *velocities;
    float *forces;   // [axis][padded]
    float *energies; // each body's share
} nbody_arrays;

typedef struct nbody_pair {
    float x, y, z;  // from the body to the other
    float nearness; // 1 / distance
} nbody_pair;

// Plummer's softening spreads each mass into a small cloud, so that no force is infinite.
DEMO_ELEMENT nbody_pair nbody_pair_of(nbody_body body, nbody_body other, float softening2) {
    const float x = other.x - body.x, y = other.y - body.y, z = other.z - body.z;
    const nbody_pair pair = {x, y, z, demo_inverse_sqrt(softening2 + x * x + y * y + z * z)};
    return pair;
}

// The force on the body is this times the pair's vector, and on the other the opposite.
DEMO_ELEMENT float nbody_pull(nbody_body body, nbody_body other, nbody_pair pair) {
    return (pair.nearness * body.mass) * (pair.nearness * other.mass) * pair.nearness;
}

DEMO_ELEMENT nbody_vector nbody_kick(const nbody_arrays *arrays, int i, float dt) {
    nbody_vector velocity = arrays->velocities[i];
    const float push = dt / 2 / arrays->bodies[i].mass;
    velocity.x += push * arrays->forces[i];
    velocity.y += push * arrays->forces[arrays->padded + i];
    velocity.z += push * arrays->forces[2 * arrays->padded + i];
    arrays->velocities[i] = velocity;
    return velocity;
}

// The first kick and the drift. It clears the force, for the new one to be added to.
DEMO_ELEMENT void nbody_begin_step(const nbody_arrays *arrays, int i, float dt) {
    const nbody_vector velocity = nbody_kick(arrays, i, dt);
    nbody_body body = arrays->bodies[i];
    body.x += dt * velocity.x;
    body.y += dt * velocity.y;
    body.z += dt * velocity.z;
    arrays->bodies[i] = body;
    for (int axis = 0; axis < 3; axis++)
        arrays->forces[axis * arrays->padded + i] = 0;
}

// The second kick, and the body's place in the frame.
DEMO_ELEMENT void nbody_end_step(const nbody_arrays *arrays, int i, float dt, nbody_vector *frame) {
    const nbody_body body = arrays->bodies[i];
    const nbody_vector star = {body.x, body.y, body.z, nbody_kick(arrays, i, dt).look};
    frame[i] = star;
}

// `potential` is the sum of mass / distance over the others. Each pair shares its energy.
DEMO_ELEMENT float nbody_energy(const nbody_arrays *arrays, int i, float potential) {
    const nbody_vector v = arrays->velocities[i];
    return arrays->bodies[i].mass * (v.x * v.x + v.y * v.y + v.z * v.z - potential) / 2;
}
