// ferry-bloom: GL draws a scene, CUDA gives it a lens's starbursts, and GL shows the result.
// lens.h has the mathematics.
#include "bloom.h"
#include "lens.h"

#define FIELD(name) offsetof(bloom_settings, name)

static const ferry_param params[] = {
    {"size", PARAM_INTEGER, FIELD(size), "N", "768", 8, 4096,
     "pixels across the diffraction pattern"},
    {"blades", PARAM_INTEGER, FIELD(blades), "N", "6", 3, BLOOM_MOST_BLADES,
     "the iris's blades; an odd number makes twice as many spikes", PARAM_TUNES},
    {"turn", PARAM_REAL, FIELD(turn), "DEGREES", "15", 0, 180, "the iris's angle", PARAM_TUNES},
    {"strength", PARAM_REAL, FIELD(strength), "X", "0.3", 0, 1,
     "the share of the light that is spread", PARAM_TUNES},
    {"split", PARAM_REAL, FIELD(split), "X", "0.25", 0, 1,
     "the share of the picture, on the right, that is shown as GL drew it", PARAM_TUNES},
    {0},
};

static demo_layout layout(const void *fields) {
    const bloom_settings *settings = fields;
    const ferry_extent size = settings->picture;
    return (demo_layout){
        .cuda = DEMO_IF_CUDA(&bloom_solver),
        .cpu = &bloom_solver,
        .channel = {0, FERRY_FORMAT_RGBA16F, size.width, size.height},
        .frame_bytes = bloom_pixels(settings) * sizeof(demo_texel),
        .has_input = true,
        .is_heavy = settings->size > 1536,
        .renderer_bytes_per_pixel = 4,
        .state_floats = BLOOM_COLOURS * bloom_pixels(settings),
        .dump_shape = {BLOOM_COLOURS, (size_t)size.height, (size_t)size.width},
        .orbit = {.target = {0, 1, 0},
                  .distance = 6.5F,
                  .pitch = 0.17F,
                  .min_pitch = -0.1F,
                  .min_distance = 4,
                  .max_distance = 9,
                  .far_plane = 100},
    };
}

int main(int argc, char **argv) {
    static const demo bloom = {
        .name = "ferry-bloom",
        .summary = "A scene that GL draws, as a lens would show it.",
        .params = params,
        .settings_bytes = sizeof(bloom_settings),
        .qualities = {[DEMO_QUALITY_LOW] = "--size=288", [DEMO_QUALITY_MEDIUM] = "--size=512"},
        .most_pixels = {640 * 360, 1280 * 720},
        .follows_picture = true,
        .layout = layout,
        .renderer = &bloom_renderer,
    };
    return demo_main(&bloom, argc, argv);
}
