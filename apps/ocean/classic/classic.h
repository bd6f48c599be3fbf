// The two steps of --preset classic. patch.h has its physics.
#pragma once

#include "classic/patch.h"
#include "settings.h"

static inline size_t classic_frame_bytes(const ocean_settings *settings) {
    return CLASSIC_PLANES * ocean_plane_points(settings) * sizeof(float);
}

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

static inline demo_verdict classic_check(classic_patch patch, const void *floats, size_t bytes,
                                         ferry_stream stream) {
    const demo_verdict finite = demo_check_finite(floats, bytes, stream);
    if (finite != DEMO_SOUND || patch.wind_speed <= 20)
        return finite;
    ferry_say(
        "the result is doubtful: this wind's waves outgrow the classic patch, so they are too "
        "low; try --wind 20 or less, or another --preset");
    return DEMO_DOUBTFUL;
}

extern const demo_solver classic_solver_cuda;
extern const demo_solver classic_solver_cpu;
