// A pass fills an image, a texel at a time, from a GLSL function:
//
//     vec4 shade(ivec2 texel, vec2 uv)
//
// On GL 3.3 that runs as a fragment shader. From GL 4.3 it can run as a compute shader instead: a
// data-centre GPU keeps only a few SMs for graphics, and a compute shader gets them all.
//
// A compute shader has no derivatives, so sample with textureLod. `layer` is the one being filled.
#pragma once

#include "base/params.h"
#include "display/gl.h"

typedef enum demo_edges {
    DEMO_ENDS,
    DEMO_WRAP_X, // from right to left, as a panorama does
    DEMO_TILES,
} demo_edges;

// A texture that passes can fill. Set the first four fields, and leave the rest zero.
typedef struct demo_image {
    GLenum format;
    GLenum target; // 0 means GL_TEXTURE_2D
    demo_edges edges;
    bool has_mipmaps;

    GLuint texture;
    ferry_extent size;
    int layers;
} demo_image;

static inline GLenum demo_image_target(const demo_image *image) {
    return image->target ? image->target : GL_TEXTURE_2D;
}

// Gives the image new storage, and binds it to the texture unit.
bool demo_image_resize(demo_image *image, int unit, ferry_extent size, int layers);

typedef struct demo_passes {
    bool compute;
    char definitions[512]; // GLSL that precedes every shader
    GLuint framebuffer;
    GLuint vertex_array;
    GLuint clear_kernel;
    GLuint mipmap_kernel;
} demo_passes;

// Takes zeroed passes. Follow it with destroy either way.
bool demo_passes_create(demo_passes *passes, bool prefer_compute, const char *definitions);
void demo_passes_destroy(const demo_passes *passes);

// Whether the passes that the program has at present run as compute shaders.
bool demo_passes_are_compute(void);

// Each gives a program, or 0. The sources have no #version line. A pass fills images of one target.
GLuint demo_pass_compile(const demo_passes *passes, const char *name, GLenum target,
                         const char *source);
GLuint demo_pass_compile_kernel(const demo_passes *passes, const char *name, const char *source);
GLuint demo_pass_compile_drawing(const demo_passes *passes, const char *name, const char *vertex,
                                 const char *fragment);

// Fills every layer of the image's first level. It may change the framebuffer and the viewport.
void demo_pass_run(const demo_passes *passes, GLuint program, const demo_image *image);

// Makes the mipmaps of an image that is bound to `unit`. An array's sides are a power of two.
void demo_pass_make_mipmaps(const demo_passes *passes, const demo_image *image, int unit);

// For a GL_R32UI image.
void demo_pass_clear(const demo_passes *passes, const demo_image *image, GLuint value);

// Starts a kernel with an invocation for each point of `grid` in each layer, and the whole image as
// its image unit 0. It unbinds the framebuffer.
void demo_pass_dispatch(GLuint program, const demo_image *image, ferry_extent grid);

// Makes the image what GL draws into.
void demo_pass_draw_into(const demo_passes *passes, const demo_image *image, int layer);

// Draws points from vertex attribute 0, and adds their colours to what is there.
void demo_pass_add_points(int count);

// Stretches the image over the framebuffer.
void demo_pass_copy(const demo_passes *passes, const demo_image *image, GLuint framebuffer,
                    ferry_extent size);
