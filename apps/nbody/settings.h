// What the n-body demo's flags and sliders set.
#pragma once

#include "demo/demo.h"

// Both are in the order of their flag's choices.
typedef enum nbody_scene {
    NBODY_GALAXIES,
    NBODY_PLUMMER,
    NBODY_FIGURE_EIGHT,
} nbody_scene;

typedef enum nbody_kernel {
    NBODY_PAIRS,
    NBODY_PLAIN,
} nbody_kernel;

typedef struct nbody_settings {
    nbody_scene scene;
    nbody_kernel kernel;
    int64_t size;
    double softening;
    double brightness;
} nbody_settings;

static inline int nbody_count(const nbody_settings *settings) {
    return settings->scene == NBODY_FIGURE_EIGHT ? 3 : (int)settings->size;
}

// The state is [count][position, velocity, mass], and then [count][acceleration], which is 0 before
// the first step.
enum {
    NBODY_DUMPED_FLOATS = 7,
    NBODY_STATE_FLOATS = 10,
};

extern const demo_solver nbody_solver;
extern const demo_renderer nbody_renderer;
