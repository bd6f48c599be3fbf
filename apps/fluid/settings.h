// What the fluid's flags and sliders set.
#pragma once

#include "demo/demo.h"

// Both are in the order of their flag's choices.
typedef enum fluid_preset {
    FLUID_PRESET_INK,
    FLUID_PRESET_CLASSIC,
} fluid_preset;

typedef enum fluid_scene {
    FLUID_STIR,
    FLUID_SHEAR,
    FLUID_TAYLOR_GREEN,
} fluid_scene;

typedef struct fluid_settings {
    fluid_preset preset;
    fluid_scene scene;
    int64_t size;
    double viscosity;
    double stirring;
    double fading;
    double tracers;
} fluid_settings;

static inline size_t fluid_cells(const fluid_settings *settings) {
    return (size_t)(settings->size * settings->size);
}

static inline size_t fluid_dye_cells(const fluid_settings *settings) {
    return settings->preset == FLUID_PRESET_CLASSIC ? 0 : fluid_cells(settings);
}

static inline size_t fluid_tracer_count(const fluid_settings *settings) {
    return fluid_cells(settings) / (settings->preset == FLUID_PRESET_CLASSIC ? 1 : 16);
}

// Velocity [2][y][x], then dye [y][x][4], then the sine of each tracer's x and y.
static inline size_t fluid_state_floats(const fluid_settings *settings) {
    return 2 * fluid_cells(settings) + 4 * fluid_dye_cells(settings) +
           2 * fluid_tracer_count(settings);
}

extern const demo_solver fluid_solver;
extern const demo_renderer fluid_renderer;
