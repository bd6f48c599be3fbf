// A demo's renderer is a table of passes and a function that runs them. The shell builds a render
// graph from the table, and the graph owns every GL object.
//
// Each pass fills one image. Any shader can sample an image by its pass's name, or as `previous` if
// that is the pass before its own. The uniform `pixels` is the size of the image that it fills.
//
// Most passes are one GLSL function, which gives the value of a texel in the current `layer`:
//
//     vec4 shade(ivec2 texel, vec2 uv)
//
// That runs as a fragment shader or, at high quality on GL 4.3, as a compute shader: a data-centre
// GPU keeps only a few SMs for graphics, and a compute shader gets them all. A compute shader has
// no derivatives, so sample with textureLod.
#pragma once

#include <ferry.h>

#include "demo/render/camera.h"
#include "demo/solver.h"
#include "display/canvas.h"
#include "display/gl.h"

enum {
    DEMO_MAX_PASSES = 16, // pass n keeps texture unit n, and GL 3.3 promises this many
    DEMO_MAX_CONSTANTS = 8,
    DEMO_GROUP_SIDE = 8, // of a compute shader's group of threads, as in compute.glsl
};

typedef enum demo_wrap {
    DEMO_CLAMP,
    DEMO_WRAP_X, // as a panorama does
    DEMO_WRAP_XY,
} demo_wrap;

typedef struct demo_pass {
    const char *name;
    GLenum format; // 0 means no image: the pass draws on the canvas, which has a depth buffer

    // Either a shade function, or shaders to draw with, or a compute shader that does the same, or
    // both of those. None has a #version line. With no source, the renderer fills the image itself.
    const char *shade;
    const char *vertex, *fragment, *compute;

    ferry_extent size; // by default the picture's, divided by `shrink` if that is given
    int shrink;
    GLenum target; // GL_TEXTURE_2D by default; the others need `layers`
    int layers;
    demo_wrap wrap;
    bool has_mipmaps; // an array with these is square, and its side is a power of two
    bool is_external; // the texture is a channel's, and the renderer attaches it in each frame
} demo_pass;

static inline bool demo_pass_owns_image(const demo_pass *pass) {
    return pass->format && !pass->is_external;
}

typedef struct demo_constant {
    const char *name;
    double value;
} demo_constant;

// Each list ends at the first entry that has no name.
typedef struct demo_graph_desc {
    demo_pass passes[DEMO_MAX_PASSES];
    demo_constant defines[DEMO_MAX_CONSTANTS];  // whole numbers, for every shader's preprocessor
    demo_constant uniforms[DEMO_MAX_CONSTANTS]; // floats, for each shader that declares them
    int samples;                                // to multisample the canvas
} demo_graph_desc;

typedef struct demo_graph demo_graph;

typedef struct demo_renderer {
    // Gives the table, and makes no GL call. It is asked again when the picture's size or a slider
    // changes, and may then differ in its sizes and uniforms only.
    demo_graph_desc (*describe)(const demo_setup *setup);
    // Runs a frame's passes. The graph then shows the image of the last pass in the table.
    void (*draw)(demo_graph *graph, const ferry_view *view, const demo_camera *camera);

    // Optional: the size of the graph's `state`, and a function that puts the settings into it.
    size_t state_bytes;
    void (*tune)(void *state, const demo_setup *setup);
} demo_renderer;

struct demo_graph {
    const demo_renderer *renderer;
    demo_graph_desc desc; // with the defaults filled in
    int count;            // of passes
    bool compute;         // whether they run as compute shaders, and not as fragment shaders
    bool software_gl;     // as in the setup that it was made from

    GLuint programs[DEMO_MAX_PASSES];
    GLuint textures[DEMO_MAX_PASSES];
    bool is_filled[DEMO_MAX_PASSES]; // whether the pass has run since its image last changed size
    GLuint clear_program, darken_program, mipmap_program, stretch_program;
    GLuint framebuffer, vertex_array, uniform_buffer;
    ferry_canvas multisampled;
    const ferry_canvas *canvas; // that or the shell's own, while a frame is drawn

    _Alignas(mat4) char state[]; // the renderer's own, zeroed at first
};

// ---- For a renderer's draw function -------------------------------------------------------------

// Gives an external pass its texture, and binds that to the pass's unit.
void demo_graph_attach(demo_graph *graph, int pass, GLuint texture);

// Sets the pass's uniforms view_projection, ray_from_clip and eye, and makes its program current.
void demo_graph_set_camera(const demo_graph *graph, int pass, const demo_camera *camera);
// Fills the uniform block that all the passes share.
void demo_graph_set_block(const demo_graph *graph, const void *data, size_t bytes);

// Runs the shade functions of these passes in order, and makes their mipmaps.
void demo_graph_run(demo_graph *graph, int first, int last);
// Draws a pass's flat image with the shade function of another, which has no image of its own.
void demo_graph_stand_in(demo_graph *graph, int pass, int other);

// ---- For a pass with shaders of its own ---------------------------------------------------------

// Makes the pass's program current and its image the target, for the GL draw calls that follow.
void demo_graph_begin(const demo_graph *graph, int pass);
// Clears the image, and adds up in it the light of points from vertex attribute 0.
void demo_graph_add_points(const demo_graph *graph, int pass, int count);
// Sets every texel of a GL_R32UI image.
void demo_graph_clear(const demo_graph *graph, int pass, GLuint value);
// Runs the pass's compute shader for each point of `grid`, with its image on image unit 0.
void demo_graph_dispatch(const demo_graph *graph, int pass, ferry_extent grid);

// ---- For the shell ------------------------------------------------------------------------------

// The GL memory that the renderer's graph will take. It needs no GL context.
size_t demo_drawing_bytes(const demo_renderer *renderer, const demo_setup *setup);

demo_graph *demo_graph_create(const demo_renderer *renderer, const demo_setup *setup);
void demo_graph_destroy(demo_graph *graph); // accepts NULL
// Takes up new settings, or a new size of picture.
bool demo_graph_tune(demo_graph *graph, const demo_setup *setup);
bool demo_graph_draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera,
                     const ferry_canvas *canvas);
