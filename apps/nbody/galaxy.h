// Random stars, and the two things that are made of them.
#pragma once

#include <cglm/cglm.h>

#include "compute/element.h"

typedef struct rng {
    uint32_t seed;
    uint32_t drawn;
} rng;

// Above 0, and at most 1.
static inline float uniform(rng *self) {
    return compute_random_fraction((uint32_t)compute_random_bits(self->seed, self->drawn++));
}

static inline float normal(rng *self) {
    const float radius = sqrtf(-2 * logf(uniform(self)));
    return radius * cosf(2 * GLM_PIf * uniform(self));
}

static inline void any_direction(rng *self, float length, vec3 result) {
    const float y = 2 * uniform(self) - 1, angle = 2 * GLM_PIf * uniform(self);
    const float across = sqrtf(1 - y * y);
    glm_vec3_scale((vec3){across * cosf(angle), y, across * sinf(angle)}, length, result);
}

typedef struct star {
    vec3 position;
    vec3 velocity;
    float mass;
    uint32_t look;
} star;

// A colour, and a brightness from 0, which is dark matter, to 1. Black is dust.
// stars.vert reads it.
uint32_t star_look(float red, float green, float blue, float brightness);

// Most stars are faint.
uint32_t star_random_look(rng *random, float blueness);

// A place and a velocity in Plummer's sphere, which is in equilibrium under its own weight.
star plummer_star(rng *random, float mass, float radius, float farthest);

// Body `index` of the `count` in a spiral galaxy at the origin, which turns about the y axis.
star galaxy_star(rng *random, int index, int count);
