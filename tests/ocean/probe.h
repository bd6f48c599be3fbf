// A sea on the CPU whose whole state a test can look at.
#pragma once

#include "demo/simulation.h"
#include "sea.h"
#include "support/test.h"

typedef struct probe {
    ocean_settings settings;
    ocean_sea sea;
    int size;
    demo_simulation *simulation;
    float *state;
    compute_texel *frame;
} probe;

// 10 m/s over 100 km of deep water, at size 64.
ocean_settings usual_sea(void);

probe probe_open(ocean_settings settings, uint32_t seed);
void probe_step(probe *self, double dt);
void probe_close(probe *self);

static inline double probe_at(const probe *self, int field, int cascade, int point) {
    return (double)
        self->state[(field * OCEAN_CASCADES + cascade) * self->size * self->size + point];
}

double probe_jacobian(const probe *self, int cascade, int point);

double float_of_half(uint16_t bits);
