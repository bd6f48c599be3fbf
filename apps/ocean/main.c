// ferry-ocean: a wind-driven sea, summed from its waves by an FFT. waves.h has the physics.
#include "ocean.h"

#define FIELD(name) offsetof(ocean_settings, name)

static const demo_param params[] = {
    {"preset", DEMO_CHOICE, FIELD(preset), "classic", "classic",
     .help = "classic is one patch of Phillips's spectrum"},
    {"size", DEMO_POWER_OF_TWO, FIELD(size), "N", "512", 64, 4096,
     "points along a side of the 256 m patch"},
    {"wind", DEMO_REAL, FIELD(wind), "M/S", "10", 2, 30, "the wind's speed"},
    {"direction", DEMO_REAL, FIELD(direction), "DEGREES", "65", -360, 360,
     "where it blows to, from +x (right) towards +z (the viewer)"},
    {0},
};

// The camera's target stays clear of the highest crests.
static demo_orbit orbit_above(const ocean_settings *settings) {
    return (demo_orbit){
        .target = {0, 2 + 0.4F * (float)settings->wind, 0},
        .distance = 24,
        .pitch = 0.14F,
        .min_pitch = 0.01F,
        .min_distance = 5,
        .max_distance = 250,
        .far_plane = 1e5F,
    };
}

static demo_layout layout(const void *fields, demo_quality quality) {
    (void)quality;
    const ocean_settings *settings = fields;
    const int size = (int)settings->size;
    return (demo_layout) {
#if FERRY_WITH_CUDA
        .cuda = &ocean_solver_cuda,
#endif
        .cpu = &ocean_solver_cpu,
        .channel = {.format = FERRY_FORMAT_R32F,
                    .width = size,
                    .height = size,
                    .layers = OCEAN_PLANES},
        .frame_bytes = ocean_frame_bytes(settings), .painter_bytes = ocean_painter_bytes(settings),
        .state_floats = OCEAN_PLANES * ocean_plane_floats(settings),
        .dump_shape = {1, (size_t)size, (size_t)size}, .orbit = orbit_above(settings),
    };
}

int main(int argc, char **argv) {
    static const demo ocean = {
        .name = "ferry-ocean",
        .summary = "A wind-driven sea, summed from its waves by an FFT.",
        .params = params,
        .settings_bytes = sizeof(ocean_settings),
        .layout = layout,
        .painter = &ocean_painter,
    };
    return demo_main(&ocean, argc, argv);
}
