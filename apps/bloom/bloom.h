// What the bloom's flags and sliders set, and the parts that main.c puts together.
#pragma once

#include "demo/demo.h"

typedef struct bloom_settings {
    int64_t size;
    int64_t blades;
    double turn; // degrees
    double strength;
    double split;
} bloom_settings;

extern const demo_solver bloom_solver;
extern const demo_renderer bloom_renderer;

// Draws the scene, which is the solver's input, into a texture of the size that is drawn at.
void bloom_draw_scene(demo_graph *graph, unsigned int texture, const demo_camera *camera);
