// Drawing the fractal: the frame is the picture.
#include <stdlib.h>

#include "demo/render/pass.h"
#include "fractal.h"

static void *create(const void *settings, demo_quality quality) {
    (void)settings, (void)quality;
    demo_passes *passes = compute_backend_cpu.allocate(sizeof *passes);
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

const demo_renderer fractal_renderer = {create, draw, destroy};
