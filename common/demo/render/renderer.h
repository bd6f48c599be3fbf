// A demo's renderer is a table of passes and a function that runs them: see graph.h. The shell
// builds a render graph from the table, and the graph owns every GL object.
#pragma once

#include <ferry.h>

#include "demo/render/camera.h"
#include "demo/setup.h"

// These are only named here, so that a solver which includes this file does not include GL.
struct demo_graph_desc;
struct ferry_canvas;
typedef struct demo_graph demo_graph;

typedef struct demo_renderer {
    // Gives the table, and makes no GL call. It is asked again when the picture's size or a slider
    // changes, and may then differ in its sizes and uniforms only.
    struct demo_graph_desc (*describe)(const demo_setup *setup);
    // Runs a frame's passes. The graph then shows the image of the last pass in the table.
    void (*draw)(demo_graph *graph, const ferry_view *view, const demo_camera *camera);

    // Optional: the size of the graph's `state`, and a function that puts the settings into it.
    size_t state_bytes;
    void (*tune)(void *state, const demo_setup *setup);
} demo_renderer;

// The GL memory that the renderer's graph will take. It needs no GL context.
size_t demo_drawing_bytes(const demo_renderer *renderer, const demo_setup *setup);

demo_graph *demo_graph_create(const demo_renderer *renderer, const demo_setup *setup);
void demo_graph_destroy(demo_graph *graph); // accepts NULL
// Takes up new settings, or a new size of picture.
bool demo_graph_tune(demo_graph *graph, const demo_setup *setup);
bool demo_graph_draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera,
                     const struct ferry_canvas *canvas);
