// Drawing the stars: add up their light, blur it for the glow, and tone map the sum.
#include <stdlib.h>

#include "demo/render/graph.h"
#include "gravity.h"
#include "settings.h"
#include "shaders.h"

enum {
    STARS,
    NEAR_GLOW,
    FAR_GLOW,
    HALO,
    PICTURE,
    IMAGES,
};

static const demo_pass_desc recipes[IMAGES] = {
    [STARS] = {"stars", {GL_RGBA16F}, NULL, shader_stars_vert, shader_blob_frag},
    [NEAR_GLOW] = {"near_glow", {GL_RGBA16F}, shader_shrink_glsl},
    [FAR_GLOW] = {"far_glow", {GL_RGBA16F}, shader_shrink_glsl},
    [HALO] = {"halo", {GL_RGBA16F}, shader_shrink_glsl},
    [PICTURE] = {"picture", {GL_RGBA8}, shader_develop_glsl},
};

typedef struct renderer {
    demo_graph graph;
    int count;
} renderer;

// However many stars there are, they share the same light, unless they are only a few.
static bool tune(void *state, const void *fields) {
    const renderer *self = state;
    const nbody_settings *settings = fields;
    glUniform1f(demo_graph_uniform(&self->graph, STARS, "share"),
                1 / fmaxf((float)self->count, 64));
    glUniform1f(demo_graph_uniform(&self->graph, PICTURE, "brightness"),
                (float)settings->brightness);
    return true;
}

static void destroy(void *state) {
    demo_graph_destroy(&((renderer *)state)->graph);
    free(state);
}

static void *create(const void *settings, demo_quality quality) {
    renderer *self = compute_backend_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (renderer){.count = nbody_count(settings)};
    if (demo_graph_create(&self->graph, recipes, IMAGES, quality == DEMO_QUALITY_HIGH, "") &&
        tune(self, settings))
        return self;
    destroy(self);
    return NULL;
}

static void draw_stars(const renderer *self, GLuint frame, const demo_camera *camera) {
    const demo_graph *graph = &self->graph;
    demo_pass_draw_into(&graph->passes, &graph->images[STARS], 0);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glUniformMatrix4fv(demo_graph_uniform(graph, STARS, "view_projection"), 1, GL_FALSE,
                       camera->view_projection[0]);
    glUniform1f(demo_graph_uniform(graph, STARS, "rows"), (float)graph->images[STARS].size.height);

    // The last four bytes of each vector are read as a whole number, so that no bit is disturbed.
    glBindBuffer(GL_ARRAY_BUFFER, frame);
    glVertexAttribIPointer(0, 4, GL_UNSIGNED_INT, sizeof(nbody_vector), NULL);
    demo_pass_add_points(self->count);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    renderer *self = state;
    demo_graph *graph = &self->graph;
    const ferry_extent size = camera->drawn;
    static const double shrinking[IMAGES] = {1, 4, 16, 64, 1};
    for (int image = 0; image < IMAGES; image++)
        if (!demo_graph_resize(graph, image, size.width / shrinking[image],
                               size.height / shrinking[image], 1))
            return false;
    demo_graph_bind(graph);
    draw_stars(self, view->buffer, camera);
    for (int image = NEAR_GLOW; image < IMAGES; image++)
        demo_graph_fill(graph, image);
    demo_pass_copy(&graph->passes, &graph->images[PICTURE], camera->framebuffer, camera->picture);
    return true;
}

const demo_renderer nbody_renderer = {
    .create = create, .draw = draw, .destroy = destroy, .tune = tune};
