// ferry-ocean: a wind-driven sea, summed from its waves by FFTs.
//
//     spectrum.h   how high each wave is     surface.h   what is sent to be drawn
//     cascades.h   the FFTs' input           solver.c    the step
//     classic/     the one-patch preset      render.c    the drawing
#include "sea.h"

static const char *if_classic(const void *settings) {
    return ((const ocean_settings *)settings)->preset == OCEAN_CLASSIC
               ? "the classic preset's waves follow only the wind and its direction"
               : NULL;
}

static const char *if_fully_grown(const void *fields) {
    const ocean_settings *settings = fields;
    if (if_classic(settings))
        return if_classic(settings);
    if (settings->spectrum < OCEAN_JONSWAP)
        return "the phillips and pm spectra are of a sea that has finished growing";
    return ocean_fetch_share(settings) > 1 ? "this wind has finished raising the sea before that"
                                           : NULL;
}

static const char *if_nothing_breaks(const void *settings) {
    if (if_classic(settings))
        return if_classic(settings);
    return ((const ocean_settings *)settings)->chop > 0 ? NULL : "with no chop, no wave breaks";
}

#define FIELD(name) offsetof(ocean_settings, name)

static const ferry_param params[] = {
    {"preset", PARAM_CHOICE, FIELD(preset), "calm|breeze|storm|sunset|classic", "breeze",
     .help = "a sea and a sky to start from; classic is one patch, as in NVIDIA's sample"},
    {"size", PARAM_POWER_OF_TWO, FIELD(size), "N", "512", 64, 4096,
     "points along a side of each cascade"},
    {"spectrum", PARAM_CHOICE, FIELD(spectrum), "phillips|pm|jonswap|tma", "jonswap",
     .help = "pm is Pierson-Moskowitz; tma is jonswap for shallow water", PARAM_TUNES, if_classic},
    {"wind", PARAM_REAL, FIELD(wind), "M/S", "10", 2, 30, "the wind's speed", PARAM_TUNES},
    {"fetch", PARAM_REAL, FIELD(fetch), "KM", "100", 1, 2000, "how far it has blown over water",
     PARAM_TUNES, if_fully_grown},
    {"depth", PARAM_REAL, FIELD(depth), "METRES", "1000", 1, 11000, "the depth of the water",
     PARAM_TUNES, if_classic},
    {"direction", PARAM_REAL, FIELD(direction), "DEGREES", "65", -360, 360,
     "where it blows to, from +x (right) towards +z (the viewer)", PARAM_TUNES},
    {"spreading", PARAM_REAL, FIELD(spreading), "X", "1", 0.5, 4,
     "how widely waves fan out from the wind; 1 is as measured at sea", PARAM_TUNES, if_classic},
    {"swell", PARAM_REAL, FIELD(swell), "X", "0.2", 0, 1, "draws the long waves out into lines",
     PARAM_TUNES, if_classic},
    {"chop", PARAM_REAL, FIELD(chop), "X", "1.1", 0, 2,
     "how far water moves towards the crests; 1 is a true circle", PARAM_TUNES, if_classic},
    {"foam", PARAM_REAL, FIELD(foam), "X", "1", 0, 4, "whitecaps; 1 is as measured at sea",
     PARAM_TUNES, if_nothing_breaks},
    {"sun-height", PARAM_REAL, FIELD(sun_height), "DEGREES", "14", 0, 90, "above the horizon",
     PARAM_REDRAWS},
    {"sun-bearing", PARAM_REAL, FIELD(sun_bearing), "DEGREES", "22", -180, 180,
     "to the right of straight ahead", PARAM_REDRAWS},
    {"clouds", PARAM_REAL, FIELD(clouds), "X", "0.16", 0, 1, "from a clear sky to a full one",
     PARAM_REDRAWS},
    {"visibility", PARAM_REAL, FIELD(visibility), "KM", "70", 2, 200,
     "how far the haze lets one see", PARAM_REDRAWS},
    {0},
};

static const demo_values presets[OCEAN_CLASSIC + 1] = {
    // clang-format off
    [OCEAN_CALM] = {{"wind", 3}, {"depth", 11}, {"swell", 0.5},
                    {"sun-height", 28}, {"sun-bearing", -27}, {"clouds", 0.1}},
    [OCEAN_STORM] = {{"wind", 25}, {"fetch", 240}, {"chop", 1.3}, {"direction", 110},
                     {"sun-height", 11}, {"clouds", 0.92}, {"visibility", 15}},
    [OCEAN_SUNSET] = {{"wind", 6.5}, {"swell", 0.6},
                      {"sun-height", 3.5}, {"sun-bearing", 12}, {"clouds", 0.24}},
    // clang-format on
};

// The higher the sea, the higher the camera.
static demo_orbit orbit_above(const ocean_settings *settings) {
    const ocean_sea sea = ocean_sea_from(settings, 0);
    return (demo_orbit){
        .target = {0, 1.7F + 0.15F * (float)ocean_significant_height(&sea), 0},
        .distance = 18,
        .pitch = 0.09F,
        .min_pitch = 0.01F,
        .min_distance = 5,
        .max_distance = 250,
        .far_plane = 1e5F,
    };
}

static demo_layout layout(const demo_setup *setup) {
    const ocean_settings *settings = setup->settings;
    const int size = (int)settings->size;
    demo_layout sea = {
        .solver = &ocean_solver,
        .channels = {{0, FERRY_FORMAT_RGBA16F, size, size, OCEAN_LAYERS}},
        .state_floats = ocean_state_floats(settings),
        .dump_shape = {OCEAN_CASCADES, (size_t)size, (size_t)size},
        .orbit = orbit_above(settings),
    };
    if (settings->preset == OCEAN_CLASSIC) {
        sea.solver = &classic_solver;
        sea.channels[0] = (ferry_channel_desc){0, FERRY_FORMAT_R32F, size, size, CLASSIC_PLANES};
        sea.state_floats = CLASSIC_PLANES * ocean_plane_points(settings);
        sea.dump_shape[0] = 1;
    }
    return sea;
}

int main(int argc, char **argv) {
    static const demo ocean = {
        .name = "ferry-ocean",
        .summary = "A wind-driven sea, summed from its waves by FFTs.",
        .params = params,
        .presets = presets,
        .qualities =
            {[DEMO_QUALITY_LOW] = {{"size", 128}}, [DEMO_QUALITY_MEDIUM] = {{"size", 256}}},
        .most_pixels = {512 * 288, 1600 * 900, 7680 * 4320},
        .layout = layout,
        .renderer = &ocean_renderer,
    };
    return demo_main(&ocean, argc, argv);
}
