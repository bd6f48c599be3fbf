// ferry-nbody: every body pulls on every other.
//
//     gravity.h    the force                             pairs.cu   the fast kernel
//     kernels.cu   the leapfrog and the plain kernel     scenes.c   where the bodies start
//     solver.c     the order of a step                   split.c    a step on several devices
#include "nbody.h"

static const char *if_three_bodies(const void *settings) {
    return ((const nbody_settings *)settings)->scene == NBODY_FIGURE_EIGHT
               ? "the figure eight has three bodies"
               : NULL;
}

#define FIELD(name) offsetof(nbody_settings, name)

static const ferry_param params[] = {
    {"scene", PARAM_CHOICE, FIELD(scene), "galaxies|plummer|figure-eight", "galaxies",
     .help = "two spirals colliding, a star cluster, or three bodies on one path"},
    {"size", PARAM_INTEGER, FIELD(size), "N", "65536", 2, 2097152, "the number of bodies",
     PARAM_RESTARTS, if_three_bodies},
    {"softening", PARAM_REAL, FIELD(softening), "L", "0.05", 0, 1,
     "the radius within which a pull stops growing; 0 in the figure eight", PARAM_TUNES},
    {"kernel", PARAM_CHOICE, FIELD(kernel), "pairs|plain", "pairs",
     .help = "on a GPU, or in parts: pairs is faster, and plain repeats to the bit", PARAM_TUNES},
    {"brightness", PARAM_REAL, FIELD(brightness), "X", "1", 0.1, 10, "the picture's brightness",
     PARAM_REDRAWS},
    {0},
};

static const char *idle_on(const ferry_param *param, const demo_setup *setup, bool on_gpu,
                           int part_count) {
    return param->offset == FIELD(kernel) && !on_gpu && part_count == 1 &&
                   !nbody_cpu_takes_pairs(setup)
               ? "the CPU sums the forces the plain way, unless it works in parts or at low quality"
               : NULL;
}

static const demo_values presets[] = {[NBODY_FIGURE_EIGHT] = {{"softening", 0}}};

static demo_orbit orbit_round(nbody_scene scene) {
    return (demo_orbit){
        .distance = scene == NBODY_GALAXIES ? 7.6F : 3.4F,
        .pitch = scene == NBODY_GALAXIES ? 0.95F : 0,
        .min_pitch = -1.5F,
        .min_distance = 0.5F,
        .max_distance = 60,
        .far_plane = 1e3F,
        .least_aspect = scene == NBODY_GALAXIES ? 1.7F : 1,
    };
}

static demo_layout layout(const demo_setup *setup) {
    const nbody_settings *settings = setup->settings;
    const size_t count = (size_t)nbody_count(settings);
    return (demo_layout){
        .solver = &nbody_solver,
        .channels = {{.bytes = count * sizeof(nbody_vector)}},
        .state_floats = NBODY_STATE_FLOATS * count,
        .dump_shape = {count, NBODY_DUMPED_FLOATS},
        .orbit = orbit_round(settings->scene),
        .cost = count > 131072 ? DEMO_HEAVY : DEMO_SLOW_ON_CPU,
        .longest_step = 1.0 / 30,
        .metric = "energy_drift",
    };
}

int main(int argc, char **argv) {
    static const demo nbody = {
        .name = "ferry-nbody",
        .summary = "Gravity between every pair of bodies.",
        .params = params,
        .presets = presets,
        .qualities =
            {[DEMO_QUALITY_LOW] = {{"size", 6144}}, [DEMO_QUALITY_MEDIUM] = {{"size", 16384}}},
        .most_pixels = {[DEMO_QUALITY_LOW] = 1280 * 720},
        .layout = layout,
        .renderer = &nbody_renderer,
        .idle_on = idle_on,
    };
    return demo_main(&nbody, argc, argv);
}
