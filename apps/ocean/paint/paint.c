// The order of the ocean's passes. Finding what each pixel sees is kept apart from shading it, so
// no hidden water is shaded, and all the heavy work can run as compute shaders.
#include "paint/paint.h"

#include <cglm/cglm.h>

#include "paint/images.h"
#include "paint/scene.h"
#include "sea.h"

typedef struct painter {
    demo_studio studio;
    demo_quality quality;
    bool classic;
    int size;
    ocean_scene scene;
    GLuint scene_buffer;
    demo_extent picture;

    ocean_scene sky_scene; // what the sky was last drawn for; zeros if it was not
} painter;

// The mipmaps of the waves, a copy of them for the classic ocean, and the noise and the sky.
size_t ocean_painter_bytes(const ocean_settings *settings) {
    const size_t waves = ocean_frame_bytes(settings);
    return waves / 3 + (settings->preset == OCEAN_CLASSIC ? waves : 0) + ((size_t)16 << 20U);
}

static bool tune(void *state, const void *settings) {
    painter *self = state;
    ocean_scene_set_weather(&self->scene, settings);
    return true;
}

static void destroy(void *state) {
    painter *self = state;
    glDeleteBuffers(1, &self->scene_buffer);
    demo_studio_destroy(&self->studio);
    free(self);
}

static void *create(const void *fields, demo_quality quality) {
    const ocean_settings *settings = fields;
    painter *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (painter){.quality = quality,
                      .classic = settings->preset == OCEAN_CLASSIC,
                      .size = (int)settings->size};
    if (!ocean_images_create(&self->studio, quality) ||
        (self->classic &&
         !demo_studio_resize(&self->studio, OCEAN_WAVES, self->size, self->size, OCEAN_LAYERS))) {
        destroy(self);
        return NULL;
    }
    glGenBuffers(1, &self->scene_buffer);
    demo_studio_fill(&self->studio, OCEAN_PATTERNS);
    demo_studio_fill(&self->studio, OCEAN_BILLOWS);
    tune(self, settings);
    return self;
}

static bool set_scene(painter *self, const demo_camera *camera) {
    if (!demo_extents_equal(camera->picture, self->picture)) {
        if (!ocean_images_fit(&self->studio, self->quality, camera->drawn))
            return false;
        self->picture = camera->picture;
        self->sky_scene = (ocean_scene){0};
    }
    ocean_scene_set_camera(&self->scene, camera, self->studio.images[OCEAN_VIEW].size.height);
    self->scene.rough_sky = camera->hurried && !self->studio.passes.compute;
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, self->scene_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof self->scene, &self->scene, GL_STREAM_DRAW);
    demo_studio_bind(&self->studio);
    return true;
}

// Clouds cost far more than all the rest, so they stand still, and are drawn only on a change.
static void draw_sky(painter *self) {
    ocean_scene *now = &self->scene, *then = &self->sky_scene;
    const bool same_sky = glm_vec3_eqv(now->sun, then->sun) &&
                          now->cloud_cover == then->cloud_cover &&
                          now->visibility == then->visibility;
    bool same_view = true;
    for (int column = 0; column < 4; column++)
        same_view &= glm_vec4_eqv(now->ray_from_clip[column], then->ray_from_clip[column]);
    if (same_sky && same_view && now->rough_sky >= then->rough_sky)
        return;
    for (int image = same_sky ? OCEAN_BACKDROP : OCEAN_AIR; image <= OCEAN_BACKDROP; image++)
        demo_studio_fill(&self->studio, image);
    self->sky_scene = self->scene;
}

// A mipmap holds both the mean slope and the mean square, and their difference is the roughness
// that it smoothed away.
static void take_waves(const painter *self, GLuint frame) {
    glActiveTexture(GL_TEXTURE0 + (self->classic ? OCEAN_PLANES : OCEAN_WAVES));
    glBindTexture(GL_TEXTURE_2D_ARRAY, frame);
    if (self->classic) {
        demo_studio_fill(&self->studio, OCEAN_WAVES);
    } else {
        const demo_image waves = {GL_RGBA16F,
                                  GL_TEXTURE_2D_ARRAY,
                                  .texture = frame,
                                  {self->size, self->size},
                                  OCEAN_LAYERS};
        demo_pass_make_mipmaps(&self->studio.passes, &waves, OCEAN_WAVES);
    }
}

// Fills the codes with the place on the mesh that each sample sees.
static void rasterise(const demo_studio *studio) {
    const demo_image *codes = &studio->images[OCEAN_CODES];
    const demo_extent fan = studio->images[OCEAN_VERTICES].size;
    demo_pass_clear(&studio->passes, codes, UINT32_MAX);
    if (studio->passes.compute) {
        demo_pass_dispatch(studio->programs[OCEAN_CODES], codes, fan);
        return;
    }
    demo_pass_draw_into(&studio->passes, codes, 0);
    glUseProgram(studio->programs[OCEAN_CODES]);
    glEnable(GL_CULL_FACE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * fan.width, fan.height - 1);
    glDisable(GL_CULL_FACE);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    painter *self = state;
    const demo_studio *studio = &self->studio;
    if (!set_scene(self, camera))
        return false;
    draw_sky(self);
    take_waves(self, view->texture);
    demo_studio_fill(studio, OCEAN_VERTICES);
    rasterise(studio);
    demo_studio_fill(studio, OCEAN_VIEW);
    if (ocean_has_glow(self->quality)) {
        demo_studio_fill(studio, OCEAN_NEAR_GLOW);
        demo_studio_fill(studio, OCEAN_FAR_GLOW);
    }
    demo_studio_fill(studio, OCEAN_PICTURE);
    demo_pass_copy(&studio->passes, &studio->images[OCEAN_PICTURE], camera->framebuffer,
                   camera->picture);
    return true;
}

const demo_painter ocean_painter = {
    .create = create, .draw = draw, .destroy = destroy, .tune = tune};
