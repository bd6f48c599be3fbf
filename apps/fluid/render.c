// Drawing the fluid. The tracers and the dye arrive in one buffer: GL draws the first part as
// points, and makes a texture of the rest.
#include <stdlib.h>

#include "demo/render/graph.h"
#include "settings.h"
#include "shaders.h"

enum {
    DYE,
    SPECKS,
    PICTURE,
    IMAGES,
};

static const demo_pass_desc recipes[IMAGES] = {
    [DYE] = {"dye", {GL_RGBA16F, 0, DEMO_TILES}},
    [SPECKS] = {"specks", {GL_RGBA16F}, NULL, shader_tracers_vert, shader_blob_frag},
    [PICTURE] = {"picture", {GL_RGBA8}, shader_develop_glsl},
};

typedef struct renderer {
    demo_graph graph;
    fluid_settings settings;
} renderer;

static bool tune(void *state, const void *settings) {
    ((renderer *)state)->settings = *(const fluid_settings *)settings;
    return true;
}

static void destroy(void *state) {
    demo_graph_destroy(&((renderer *)state)->graph);
    free(state);
}

static void *create(const void *fields, demo_quality quality) {
    const fluid_settings *settings = fields;
    renderer *self = compute_backend_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (renderer){.settings = *settings};
    const bool has_dye = fluid_dye_cells(settings) > 0;
    const double side = has_dye ? (double)settings->size : 1;
    if (demo_graph_create(&self->graph, recipes, IMAGES, quality == DEMO_QUALITY_HIGH,
                          has_dye ? "#define HAS_DYE 1\n" : "#define HAS_DYE 0\n") &&
        demo_graph_resize(&self->graph, DYE, side, side, 1))
        return self;
    destroy(self);
    return NULL;
}

static void take_dye(const renderer *self, GLuint frame) {
    const int size = (int)self->settings.size;
    const uintptr_t offset = fluid_tracer_count(&self->settings) * sizeof(uint32_t);
    glActiveTexture(GL_TEXTURE0 + DYE);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, frame);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes a place in a buffer as a pointer
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, size, GL_RGBA, GL_HALF_FLOAT, (void *)offset);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void draw_tracers(const renderer *self, GLuint frame) {
    const demo_graph *graph = &self->graph;
    const int count = (int)fluid_tracer_count(&self->settings);
    demo_pass_draw_into(&graph->passes, &graph->images[SPECKS], 0);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glUniform1i(demo_graph_uniform(graph, SPECKS, "count"), count);
    glBindBuffer(GL_ARRAY_BUFFER, frame);
    glVertexAttribPointer(0, 2, GL_UNSIGNED_SHORT, GL_TRUE, 0, NULL);
    demo_pass_add_points(count);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    renderer *self = state;
    demo_graph *graph = &self->graph;
    const ferry_extent size = camera->drawn;
    for (int image = SPECKS; image < IMAGES; image++) {
        if (!demo_graph_resize(graph, image, size.width, size.height, 1))
            return false;
        glUniform2f(demo_graph_uniform(graph, image, "pixels"), (float)size.width,
                    (float)size.height);
    }
    demo_graph_bind(graph);
    if (fluid_dye_cells(&self->settings) > 0)
        take_dye(self, view->buffer);
    draw_tracers(self, view->buffer);
    glUniform1f(demo_graph_uniform(graph, PICTURE, "tracer_light"), (float)self->settings.tracers);
    demo_graph_fill(graph, PICTURE);
    demo_pass_copy(&graph->passes, &graph->images[PICTURE], camera->framebuffer, camera->picture);
    return true;
}

const demo_renderer fluid_renderer = {
    .create = create, .draw = draw, .destroy = destroy, .tune = tune};
