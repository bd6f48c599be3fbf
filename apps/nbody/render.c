// Drawing the stars: add up their light, blur it for the glow, and tone map the sum.
//
// Where the passes are compute shaders, sums.comp adds up the light. Elsewhere GL blends points.
#include "demo/render/graph.h"
#include "demo/render/tint.h"
#include "nbody.h"
#include "shaders.h"

enum {
    SUMS,
    STARS,
    HALVED,
    NEAR_GLOW,
    FAR_GLOW,
    HALO,
    GLOW,
    PICTURE,
};

static demo_graph_desc describe(const demo_setup *setup) {
    const nbody_settings *settings = setup->settings;
    demo_graph_desc desc = {
        .passes[SUMS] = {"sums"},
        .passes[STARS] = {"stars", GL_RGBA16F, NULL, shader_stars_vert, shader_blob_frag},
        .passes[HALVED] = {"halved", GL_RGBA16F, shader_halve_glsl, .shrink = 2},
        .passes[NEAR_GLOW] = {"near_glow", GL_RGBA16F, shader_near_glow_glsl, .shrink = 4},
        .passes[FAR_GLOW] = {"far_glow", GL_RGBA16F, shader_downsample_glsl, .shrink = 16},
        .passes[HALO] = {"halo", GL_RGBA16F, shader_downsample_glsl, .shrink = 64},
        .passes[GLOW] = {"glow", GL_RGBA16F, shader_glow_glsl, .shrink = 4},
        .passes[PICTURE] = {"picture", GL_RGBA8, shader_tone_map_glsl},
        // Fine enough for the faintest of two million stars, with room for more light than a half
        // float holds.
        .defines = {{"STEPS", 1 << 14}},
        // However many stars there are, they share the same light, unless they are only a few.
        .uniforms = {{"share", 1 / fmax(nbody_count(settings), 64)},
                     {"brightness", settings->brightness}},
    };
    const ferry_extent fourfold = {2 * setup->picture.width, 2 * setup->picture.height};
    if (setup->compute_shaders) {
        desc.passes[SUMS] = (demo_pass){"sums", GL_R32UI, .compute = shader_sums_comp, fourfold};
        desc.passes[STARS] = (demo_pass){"stars", GL_RGBA16F, shader_summed_glsl};
    }
    return desc;
}

static void add_by_gl(demo_graph *graph, GLuint frame, int count) {
    // The last four bytes of each vector are read as a whole number, so that no bit is disturbed.
    glBindBuffer(GL_ARRAY_BUFFER, frame);
    glVertexAttribIPointer(0, 4, GL_UNSIGNED_INT, sizeof(nbody_vector), NULL);
    demo_graph_add_points(graph, STARS, count);
}

static void add_by_compute(demo_graph *graph, GLuint frame, int count) {
    // A star takes one row of a group, and the grid's own rows may have any length.
    const int sharers = DEMO_GROUP_SIDE, across = 1024;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, frame);
    glUniform1i(glGetUniformLocation(graph->programs[SUMS], "star_count"), count);
    demo_graph_clear(graph, SUMS, 0);
    demo_graph_dispatch(graph, SUMS, (ferry_extent){across, count / (across / sharers) + 1});
    demo_graph_run(graph, STARS, STARS);
}

static void draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera) {
    const size_t count = view->bytes / sizeof(nbody_vector);
    const int pass = graph->programs[SUMS] ? SUMS : STARS;
    demo_graph_set_camera(graph, pass, camera);
    demo_tints_set(graph, pass, camera, count);
    (pass == SUMS ? add_by_compute : add_by_gl)(graph, view->buffer, (int)count);
    demo_graph_run(graph, HALVED, PICTURE);
}

const demo_renderer nbody_renderer = {describe, draw};
