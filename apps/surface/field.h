// The field whose zeros are the surface: negative inside, and about the distance to it. It lives in
// a box from -1 to 1, and is positive on the walls, so the surface is always closed. C and CUDA
// both compile this.
#pragma once

#include "compute/element.h"

enum {
    SURFACE_BALLS = 7
};

typedef struct surface_point {
    float x, y, z;
} surface_point;

// One moment of it. Balls of no radius are not there.
typedef struct surface_field {
    struct surface_ball {
        surface_point at;
        float radius2;
    } balls[SURFACE_BALLS];
    float wall;  // half the thickness of the lattice's walls
    float drift; // of the lattice, in turns
    float scale; // of the lattice, which a coarse grid needs to be coarse too
} surface_field;

// Near enough to sin(2 pi turns), in a few instructions that a CPU can vectorise.
COMPUTE_ELEMENT float surface_sine(float turns) {
    const float t = 2 * (turns - (float)compute_floor(turns)) - 1, rough = 4 * t * (fabsf(t) - 1);
    return rough * (0.775F + 0.225F * fabsf(rough));
}

// Balls that melt into each other as they meet. For one alone, this is the distance in radii.
COMPUTE_ELEMENT float surface_balls(const surface_field *field, surface_point p) {
    float sum = 0;
    COMPUTE_UNROLL
    for (int i = 0; i < SURFACE_BALLS; i++) {
        const surface_point at = field->balls[i].at;
        const float x = p.x - at.x, y = p.y - at.y, z = p.z - at.z;
        const float nearness = field->balls[i].radius2 / (x * x + y * y + z * z + 1e-6F);
        sum += nearness * nearness;
    }
    return 1 / sqrtf(sqrtf(sum)) - 1;
}

// Schoen's gyroid, which parts space into two mazes that never meet.
COMPUTE_ELEMENT float surface_gyroid(surface_point p, float drift, float scale) {
    const float turns = 2.6F / scale;
    const float x = turns * p.x, y = turns * p.y - drift, z = turns * p.z;
    return 0.045F *
           (surface_sine(x) * surface_sine(y + 0.25F) + surface_sine(y) * surface_sine(z + 0.25F) +
            surface_sine(z) * surface_sine(x + 0.25F));
}

// The larger of the two, with the corner between them rounded off.
COMPUTE_ELEMENT float surface_both(float a, float b) {
    const float rounding = 0.07F, overlap = compute_clamp(rounding - fabsf(a - b), 0, rounding);
    return (a > b ? a : b) + overlap * overlap / (4 * rounding);
}

COMPUTE_ELEMENT float surface_field_at(const surface_field *field, surface_point p) {
    const float within_box = sqrtf(p.x * p.x + p.y * p.y + p.z * p.z) - 0.96F;
    const float solid = surface_both(0.4F * surface_balls(field, p), within_box);
    // A wall on both sides of the gyroid. A crease in its middle would show as ragged rims.
    const float across = surface_gyroid(p, field->drift, field->scale);
    return surface_both(solid, field->scale * (sqrtf(across * across + 4e-4F) - field->wall));
}
