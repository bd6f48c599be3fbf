// The random numbers that a scene needs.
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
