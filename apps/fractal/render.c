// Drawing the fractal. The channel's texture is the finished picture, so it is only copied.
#include "demo/render/graph.h"
#include "fractal.h"

static demo_graph_desc describe(const demo_setup *setup) {
    (void)setup;
    return (demo_graph_desc){.passes[0] = {"picture", GL_RGBA8, .is_external = true}};
}

static void draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera) {
    (void)camera;
    demo_graph_attach(graph, 0, view->texture);
}

const demo_renderer fractal_renderer = {describe, draw};
