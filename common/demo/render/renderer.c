#include "demo/render/renderer.h"

#include "demo/render/pass.h"

size_t demo_drawing_bytes(const demo_renderer *renderer, const demo_setup *setup) {
    (void)renderer, (void)setup;
    return 0;
}

demo_drawing *demo_drawing_create(const demo_renderer *renderer, const demo_setup *setup) {
    void *self = renderer->create(setup->settings, setup->quality);
    demo_drawing *drawing = self ? malloc(sizeof *drawing) : NULL;
    if (drawing)
        *drawing = (demo_drawing){renderer, self};
    return drawing;
}

void demo_drawing_destroy(demo_drawing *drawing) {
    if (drawing)
        drawing->renderer->destroy(drawing->self);
    free(drawing);
}

bool demo_drawing_tune(demo_drawing *drawing, const demo_setup *setup) {
    return !drawing->renderer->tune || drawing->renderer->tune(drawing->self, setup->settings);
}

bool demo_drawing_draw(demo_drawing *drawing, const ferry_view *view, const demo_camera *camera) {
    return drawing->renderer->draw(drawing->self, view, camera);
}

bool demo_drawing_uses_compute(const demo_drawing *drawing) {
    (void)drawing;
    return demo_passes_are_compute();
}
