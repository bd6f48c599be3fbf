// A painter's images, and the programs that fill them, from one table. Image n keeps texture unit
// n, and every shader reaches it by its name; `previous` is the image before the shader's own.
#pragma once

#include "demo/display/pass.h"

enum {
    DEMO_MAX_IMAGES = 16 // the texture units that GL 3.3 promises
};

// With no source at all, the painter fills the image, or binds a texture of its own to the unit.
typedef struct demo_recipe {
    const char *name;
    demo_image image;
    const char *pass;
    // Or shaders to draw with, and perhaps a kernel to stand in for them.
    const char *vertex;
    const char *fragment;
    const char *kernel;
} demo_recipe;

typedef struct demo_studio {
    demo_passes passes;
    int count;
    demo_image images[DEMO_MAX_IMAGES];
    GLuint programs[DEMO_MAX_IMAGES];
} demo_studio;

// Takes a zeroed studio. Follow it with destroy either way.
bool demo_studio_create(demo_studio *studio, const demo_recipe *recipes, int count,
                        bool prefer_compute, const char *definitions);
void demo_studio_destroy(const demo_studio *studio);

// The sides are rounded up. An image that has the size already keeps its contents.
bool demo_studio_resize(demo_studio *studio, int image, double width, double height, int layers);

// Once a frame, before the rest.
void demo_studio_bind(const demo_studio *studio);

// Runs the image's pass, and makes its mipmaps.
void demo_studio_fill(const demo_studio *studio, int image);

// Makes the image's program current, and finds one of its uniforms.
GLint demo_studio_uniform(const demo_studio *studio, int image, const char *name);
