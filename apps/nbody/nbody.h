// What the n-body demo's flags and sliders set, and the parts that main.c puts together.
#pragma once

#include "demo/demo.h"
#include "gravity.h"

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

// One CPU is the reference for the rest, so it takes the plain sum, except where it has a window to
// keep up with.
static inline bool nbody_cpu_takes_pairs(const demo_setup *setup) {
    return setup->quality == DEMO_QUALITY_LOW && nbody_count(setup->settings) <= 16384;
}

// The state is [count][position, velocity, mass], and then [count][acceleration], which is 0 before
// the first step.
enum {
    NBODY_DUMPED_FLOATS = 7,
    NBODY_STATE_FLOATS = 10,
};

extern const demo_solver nbody_solver;
extern const demo_renderer nbody_renderer;

// ---- On the host: setting the scene, and checking that a run kept its energy --------------------

// The scenes' kinds of body repeat after this many.
enum {
    NBODY_KINDS = 32
};

// Where the nth body that a scene makes is kept. Each whole stretch of 8192 is sorted by kind, so
// that a tile has one mass, which pairs.cu is quicker at. The two galaxies still take turns: tiles
// from only the far one would pull so nearly alike that their rounding errors added up.
static inline int nbody_place_of(int n, int count) {
    const int stretch = NBODY_KINDS * NBODY_TILE, within = n % stretch, first = n - within;
    const int galaxy = within % 2, part = within % NBODY_KINDS / 2, round = within / NBODY_KINDS;
    return first + stretch > count ? n : first + 2 * (part * NBODY_TILE + round) + galaxy;
}

// Fills the bodies and the velocities, in host memory. The centre of mass is at rest at the origin.
void nbody_set_scene(nbody_scene scene, uint32_t seed, const nbody_arrays *arrays);

typedef struct nbody_energies {
    double kinetic;
    double total;
} nbody_energies;

// The cost grows only in proportion to the bodies: the sum is exact up to 4096 bodies, and an
// estimate past that.
nbody_energies nbody_estimate_energy(const nbody_arrays *host);

// Judges the drift since `start`. Unless it is small, this says which flags would cure it.
demo_verdict nbody_judge_energy(const nbody_arrays *host, nbody_energies start,
                                const nbody_settings *settings, double longest_step);
