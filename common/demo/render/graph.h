// A renderer's images, and the programs that fill them, from one table. Image n keeps texture unit
// n, and every shader reaches it by its name; `previous` is the image before the shader's own.
#pragma once

#include "demo/render/pass.h"

enum {
    DEMO_MAX_IMAGES = 16 // the texture units that GL 3.3 promises
};

// With no source at all, the renderer fills the image, or binds a texture of its own to the unit.
typedef struct demo_pass_desc {
    const char *name;
    demo_image image;
    const char *pass;
    // Or shaders to draw with, and perhaps a kernel to stand in for them.
    const char *vertex;
    const char *fragment;
    const char *kernel;
} demo_pass_desc;

typedef struct demo_graph {
    demo_passes passes;
    int count;
    demo_image images[DEMO_MAX_IMAGES];
    GLuint programs[DEMO_MAX_IMAGES];
} demo_graph;

// Takes a zeroed graph. Follow it with destroy either way.
bool demo_graph_create(demo_graph *graph, const demo_pass_desc *recipes, int count,
                       bool prefer_compute, const char *definitions);
void demo_graph_destroy(const demo_graph *graph);

// The sides are rounded up. An image that has the size already keeps its contents.
bool demo_graph_resize(demo_graph *graph, int image, double width, double height, int layers);

// Once a frame, before the rest.
void demo_graph_bind(const demo_graph *graph);

// Runs the image's pass, and makes its mipmaps.
void demo_graph_fill(const demo_graph *graph, int image);

// Makes the image's program current, and finds one of its uniforms.
GLint demo_graph_uniform(const demo_graph *graph, int image, const char *name);
