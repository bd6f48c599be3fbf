// ferry-fractal: CUDA writes every pixel of the window. escape.h has the mathematics.
#include <stdlib.h>

#include "demo/render/pass.h"
#include "view.h"

static const char *if_mandelbrot(const void *settings) {
    return ((const fractal_settings *)settings)->set == FRACTAL_JULIA
               ? NULL
               : "it belongs to the julia set";
}

#define FIELD(name) offsetof(fractal_settings, name)

static const ferry_param params[] = {
    {"scene", PARAM_CHOICE, FIELD(set), "mandelbrot|julia", "mandelbrot", .help = "which set"},
    {"size", PARAM_INTEGER, FIELD(iterations), "N", "3000", 16, FRACTAL_MOST_ITERATIONS,
     "the most iterations", PARAM_TUNES},
    {"samples", PARAM_INTEGER, FIELD(samples), "N", "2", 1, 16, "samples in each pixel",
     PARAM_TUNES},
    {"zoom-rate", PARAM_REAL, FIELD(speed), "X", "0.35", 0, 3,
     "the tour's speed, in powers of ten a second; 0 stays still", PARAM_TUNES},
    {"x", PARAM_REAL, FIELD(x), "X", "-0.6", -2.5, 2.5, "the real part of the first view's middle"},
    {"y", PARAM_REAL, FIELD(y), "Y", "0", -2.5, 2.5, "the imaginary part of that middle"},
    {"zoom", PARAM_REAL, FIELD(zoom), "Z", "0", 0, FRACTAL_DEEPEST,
     "the first view's zoom, in powers of ten"},
    {"julia-x", PARAM_REAL, FIELD(julia_x), "X", "-0.8", -1, 1, "the real part of c", PARAM_TUNES,
     if_mandelbrot},
    {"julia-y", PARAM_REAL, FIELD(julia_y), "Y", "0.156", -1, 1, "the imaginary part of c",
     PARAM_TUNES, if_mandelbrot},
    {0},
};

static const char *const presets[] = {[FRACTAL_JULIA] = "--x=0"};

static demo_layout layout(const void *fields) {
    const fractal_settings *settings = fields;
    const ferry_extent size = settings->picture;
    return (demo_layout){
        .cuda = DEMO_IF_CUDA(&fractal_solver),
        .cpu = &fractal_solver,
        .channel = {0, FERRY_FORMAT_RGBA8, size.width, size.height},
        .frame_bytes = fractal_pixels(settings) * sizeof(uint32_t),
        .state_floats = 3 * (fractal_pixels(settings) + fractal_blocks(settings)),
        .dump_shape = {(size_t)size.height, (size_t)size.width, 3},
        // A GPU fuses multiplies and adds, which changes single pixels but hardly a block's sum.
        .unverified_floats = 3 * fractal_pixels(settings),
        .tolerance = 1e-2,
        .metric = "view_side",
    };
}

// ---- Drawing: the frame is the picture ----------------------------------------------------------

static void *create(const void *settings, demo_quality quality) {
    (void)settings, (void)quality;
    demo_passes *passes = demo_processor_cpu.allocate(sizeof *passes);
    if (passes) {
        *passes = (demo_passes){0};
        demo_passes_create(passes, false, "");
    }
    return passes;
}

static bool draw(void *passes, const ferry_view *view, const demo_camera *camera) {
    const demo_image frame = {.texture = view->texture, .size = camera->drawn};
    demo_pass_copy(passes, &frame, camera->framebuffer, camera->picture);
    return true;
}

static void destroy(void *passes) {
    demo_passes_destroy(passes);
    free(passes);
}

int main(int argc, char **argv) {
    static const demo_renderer renderer = {create, draw, destroy};
    static const demo fractal = {
        .name = "ferry-fractal",
        .summary = "The Mandelbrot and Julia sets. Scroll to zoom, and drag to move.",
        .params = params,
        .settings_bytes = sizeof(fractal_settings),
        .presets = presets,
        .qualities = {[DEMO_QUALITY_LOW] = "--samples=1", [DEMO_QUALITY_MEDIUM] = "--samples=1"},
        .most_pixels = {480 * 270, 1280 * 720},
        .follows_picture = true,
        .layout = layout,
        .renderer = &renderer,
    };
    return demo_main(&fractal, argc, argv);
}
