// Drawing the stars: add up their light, blur it for the glow, and tone map the sum.
#include <stdlib.h>

#include "demo/display/studio.h"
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

static const demo_recipe recipes[IMAGES] = {
    [STARS] = {"stars", {GL_RGBA16F}, NULL, shader_stars_vert, shader_blob_frag},
    [NEAR_GLOW] = {"near_glow", {GL_RGBA16F}, shader_shrink_glsl},
    [FAR_GLOW] = {"far_glow", {GL_RGBA16F}, shader_shrink_glsl},
    [HALO] = {"halo", {GL_RGBA16F}, shader_shrink_glsl},
    [PICTURE] = {"picture", {GL_RGBA8}, shader_develop_glsl},
};

typedef struct painter {
    demo_studio studio;
    int count;
} painter;

// However many stars there are, they share the same light, unless they are only a few.
static bool tune(void *state, const void *fields) {
    const painter *self = state;
    const nbody_settings *settings = fields;
    glUniform1f(demo_studio_uniform(&self->studio, STARS, "share"),
                1 / fmaxf((float)self->count, 64));
    glUniform1f(demo_studio_uniform(&self->studio, PICTURE, "brightness"),
                (float)settings->brightness);
    return true;
}

static void destroy(void *state) {
    demo_studio_destroy(&((painter *)state)->studio);
    free(state);
}

static void *create(const void *settings, demo_quality quality) {
    painter *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (painter){.count = nbody_count(settings)};
    if (demo_studio_create(&self->studio, recipes, IMAGES, quality == DEMO_QUALITY_HIGH, "") &&
        tune(self, settings))
        return self;
    destroy(self);
    return NULL;
}

static void draw_stars(const painter *self, GLuint frame, const demo_camera *camera) {
    const demo_studio *studio = &self->studio;
    demo_pass_draw_into(&studio->passes, &studio->images[STARS], 0);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glUniformMatrix4fv(demo_studio_uniform(studio, STARS, "view_projection"), 1, GL_FALSE,
                       camera->view_projection[0]);
    glUniform1f(demo_studio_uniform(studio, STARS, "rows"),
                (float)studio->images[STARS].size.height);

    // The last four bytes of each vector are read as a whole number, so that no bit is disturbed.
    glBindBuffer(GL_ARRAY_BUFFER, frame);
    glVertexAttribIPointer(0, 4, GL_UNSIGNED_INT, sizeof(nbody_vector), NULL);
    demo_pass_add_points(self->count);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    painter *self = state;
    demo_studio *studio = &self->studio;
    const demo_extent size = camera->drawn;
    static const double shrinking[IMAGES] = {1, 4, 16, 64, 1};
    for (int image = 0; image < IMAGES; image++)
        if (!demo_studio_resize(studio, image, size.width / shrinking[image],
                                size.height / shrinking[image], 1))
            return false;
    demo_studio_bind(studio);
    draw_stars(self, view->buffer, camera);
    for (int image = NEAR_GLOW; image < IMAGES; image++)
        demo_studio_fill(studio, image);
    demo_pass_copy(&studio->passes, &studio->images[PICTURE], camera->framebuffer, camera->picture);
    return true;
}

const demo_painter nbody_painter = {
    .create = create, .draw = draw, .destroy = destroy, .tune = tune};
