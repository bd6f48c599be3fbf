// The solver of --preset classic. patch.h has its physics.
#pragma once

#include "classic/patch.h"
#include "settings.h"

static inline classic_patch classic_patch_from(const ocean_settings *settings, uint32_t seed) {
    const double radians = settings->direction * M_PI / 180;
    return (classic_patch){
        .size = (int)settings->size,
        .seed = seed,
        .wind_speed = (float)settings->wind,
        .wind_x = (float)cos(radians),
        .wind_z = (float)sin(radians),
    };
}

extern const demo_solver classic_solver;
