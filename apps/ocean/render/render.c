// The order of the ocean's passes. Finding what each pixel sees is kept apart from shading it, so
// no hidden water is shaded, and all the heavy work can run as compute shaders.
#include "render/render.h"

#include <cglm/cglm.h>

#include "render/images.h"
#include "render/scene.h"
#include "sea.h"

typedef struct renderer {
    demo_graph graph;
    demo_quality quality;
    bool classic;
    int size;
    ocean_scene scene;
    GLuint scene_buffer;
    ferry_extent picture;

    ocean_scene sky_scene; // what the sky was last drawn for; zeros if it was not
} renderer;

// The mipmaps of the waves, a copy of them for the classic ocean, and the noise and the sky.
size_t ocean_renderer_bytes(const ocean_settings *settings) {
    const size_t waves = ocean_frame_bytes(settings);
    return waves / 3 + (settings->preset == OCEAN_CLASSIC ? waves : 0) + ((size_t)16 << 20U);
}

static bool tune(void *state, const void *settings) {
    renderer *self = state;
    ocean_scene_set_weather(&self->scene, settings);
    return true;
}

static void destroy(void *state) {
    renderer *self = state;
    glDeleteBuffers(1, &self->scene_buffer);
    demo_graph_destroy(&self->graph);
    free(self);
}

static void *create(const void *fields, demo_quality quality) {
    const ocean_settings *settings = fields;
    renderer *self = compute_backend_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (renderer){.quality = quality,
                       .classic = settings->preset == OCEAN_CLASSIC,
                       .size = (int)settings->size};
    if (!ocean_images_create(&self->graph, quality) ||
        (self->classic &&
         !demo_graph_resize(&self->graph, OCEAN_WAVES, self->size, self->size, OCEAN_LAYERS))) {
        destroy(self);
        return NULL;
    }
    glGenBuffers(1, &self->scene_buffer);
    demo_graph_fill(&self->graph, OCEAN_PATTERNS);
    demo_graph_fill(&self->graph, OCEAN_BILLOWS);
    tune(self, settings);
    return self;
}

static bool set_scene(renderer *self, const demo_camera *camera) {
    if (!ferry_extents_equal(camera->picture, self->picture)) {
        if (!ocean_images_fit(&self->graph, self->quality, camera->drawn))
            return false;
        self->picture = camera->picture;
        self->sky_scene = (ocean_scene){0};
    }
    ocean_scene_set_camera(&self->scene, camera, self->graph.images[OCEAN_VIEW].size.height);
    self->scene.rough_sky = camera->dragging && !self->graph.passes.compute;
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, self->scene_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof self->scene, &self->scene, GL_STREAM_DRAW);
    demo_graph_bind(&self->graph);
    return true;
}

// Clouds cost far more than all the rest, so they stand still, and are drawn only on a change.
static void draw_sky(renderer *self) {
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
        demo_graph_fill(&self->graph, image);
    self->sky_scene = self->scene;
}

// A mipmap holds both the mean slope and the mean square, and their difference is the roughness
// that it smoothed away.
static void take_waves(const renderer *self, GLuint frame) {
    glActiveTexture(GL_TEXTURE0 + (self->classic ? OCEAN_PLANES : OCEAN_WAVES));
    glBindTexture(GL_TEXTURE_2D_ARRAY, frame);
    if (self->classic) {
        demo_graph_fill(&self->graph, OCEAN_WAVES);
    } else {
        const demo_image waves = {GL_RGBA16F,
                                  GL_TEXTURE_2D_ARRAY,
                                  .texture = frame,
                                  {self->size, self->size},
                                  OCEAN_LAYERS};
        demo_pass_make_mipmaps(&self->graph.passes, &waves, OCEAN_WAVES);
    }
}

// Fills the codes with the place on the mesh that each sample sees.
static void rasterise(const demo_graph *graph) {
    const demo_image *codes = &graph->images[OCEAN_CODES];
    const ferry_extent fan = graph->images[OCEAN_VERTICES].size;
    demo_pass_clear(&graph->passes, codes, UINT32_MAX);
    if (graph->passes.compute) {
        demo_pass_dispatch(graph->programs[OCEAN_CODES], codes, fan);
        return;
    }
    demo_pass_draw_into(&graph->passes, codes, 0);
    glUseProgram(graph->programs[OCEAN_CODES]);
    glEnable(GL_CULL_FACE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * fan.width, fan.height - 1);
    glDisable(GL_CULL_FACE);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    renderer *self = state;
    const demo_graph *graph = &self->graph;
    if (!set_scene(self, camera))
        return false;
    draw_sky(self);
    take_waves(self, view->texture);
    demo_graph_fill(graph, OCEAN_VERTICES);
    rasterise(graph);
    demo_graph_fill(graph, OCEAN_VIEW);
    if (ocean_has_glow(self->quality)) {
        demo_graph_fill(graph, OCEAN_NEAR_GLOW);
        demo_graph_fill(graph, OCEAN_FAR_GLOW);
    }
    demo_graph_fill(graph, OCEAN_PICTURE);
    demo_pass_copy(&graph->passes, &graph->images[OCEAN_PICTURE], camera->framebuffer,
                   camera->picture);
    return true;
}

const demo_renderer ocean_renderer = {
    .create = create, .draw = draw, .destroy = destroy, .tune = tune};
