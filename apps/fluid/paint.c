// Drawing the fluid. The tracers and the dye arrive in one buffer: GL draws the first part as
// points, and makes a texture of the rest.
#include <stdlib.h>

#include "demo/display/studio.h"
#include "settings.h"
#include "shaders.h"

enum {
    DYE,
    SPECKS,
    PICTURE,
    IMAGES,
};

static const demo_recipe recipes[IMAGES] = {
    [DYE] = {"dye", {GL_RGBA16F, 0, DEMO_TILES}},
    [SPECKS] = {"specks", {GL_RGBA16F}, NULL, shader_tracers_vert, shader_blob_frag},
    [PICTURE] = {"picture", {GL_RGBA8}, shader_develop_glsl},
};

typedef struct painter {
    demo_studio studio;
    fluid_settings settings;
} painter;

static bool tune(void *state, const void *settings) {
    ((painter *)state)->settings = *(const fluid_settings *)settings;
    return true;
}

static void destroy(void *state) {
    demo_studio_destroy(&((painter *)state)->studio);
    free(state);
}

static void *create(const void *fields, demo_quality quality) {
    const fluid_settings *settings = fields;
    painter *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (painter){.settings = *settings};
    const bool has_dye = fluid_dye_cells(settings) > 0;
    const double side = has_dye ? (double)settings->size : 1;
    if (demo_studio_create(&self->studio, recipes, IMAGES, quality == DEMO_QUALITY_HIGH,
                           has_dye ? "#define HAS_DYE 1\n" : "#define HAS_DYE 0\n") &&
        demo_studio_resize(&self->studio, DYE, side, side, 1))
        return self;
    destroy(self);
    return NULL;
}

static void take_dye(const painter *self, GLuint frame) {
    const int size = (int)self->settings.size;
    const uintptr_t offset = fluid_tracer_count(&self->settings) * sizeof(uint32_t);
    glActiveTexture(GL_TEXTURE0 + DYE);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, frame);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes a place in a buffer as a pointer
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, size, GL_RGBA, GL_HALF_FLOAT, (void *)offset);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void draw_tracers(const painter *self, GLuint frame) {
    const demo_studio *studio = &self->studio;
    const int count = (int)fluid_tracer_count(&self->settings);
    demo_pass_draw_into(&studio->passes, &studio->images[SPECKS], 0);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glUniform1i(demo_studio_uniform(studio, SPECKS, "count"), count);
    glBindBuffer(GL_ARRAY_BUFFER, frame);
    glVertexAttribPointer(0, 2, GL_UNSIGNED_SHORT, GL_TRUE, 0, NULL);
    demo_pass_add_points(count);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    painter *self = state;
    demo_studio *studio = &self->studio;
    const demo_extent size = camera->drawn;
    for (int image = SPECKS; image < IMAGES; image++) {
        if (!demo_studio_resize(studio, image, size.width, size.height, 1))
            return false;
        glUniform2f(demo_studio_uniform(studio, image, "pixels"), (float)size.width,
                    (float)size.height);
    }
    demo_studio_bind(studio);
    if (fluid_dye_cells(&self->settings) > 0)
        take_dye(self, view->buffer);
    draw_tracers(self, view->buffer);
    glUniform1f(demo_studio_uniform(studio, PICTURE, "tracer_light"),
                (float)self->settings.tracers);
    demo_studio_fill(studio, PICTURE);
    demo_pass_copy(&studio->passes, &studio->images[PICTURE], camera->framebuffer, camera->picture);
    return true;
}

const demo_painter fluid_painter = {
    .create = create, .draw = draw, .destroy = destroy, .tune = tune};
