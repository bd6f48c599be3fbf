// GL's two ends of the round trip: it draws the scene into the input, and tone maps the result.
#include <math.h>
#include <stdlib.h>

#include "bloom.h"
#include "demo/display/studio.h"
#include "shaders.h"

// The textures of the first two are the channels' own.
enum {
    SCENE,
    BLOOMED,
    PICTURE,
    IMAGES,
};

static const demo_recipe recipes[IMAGES] = {
    [SCENE] = {"scene", .pass = shader_scene_glsl},
    [BLOOMED] = {"bloomed"},
    [PICTURE] = {"picture", {GL_RGBA8}, shader_develop_glsl},
};

static void destroy(void *studio) {
    demo_studio_destroy(studio);
    free(studio);
}

static void *create(const void *settings, demo_quality quality) {
    (void)settings;
    demo_studio *studio = demo_processor_cpu.allocate(sizeof *studio);
    if (!studio)
        return NULL;
    *studio = (demo_studio){0};
    const bool high = quality == DEMO_QUALITY_HIGH;
    if (demo_studio_create(studio, recipes, IMAGES, high,
                           high ? "#define SAMPLES 4\n" : "#define SAMPLES 1\n"))
        return studio;
    destroy(studio);
    return NULL;
}

static bool draw_input(void *state, GLuint texture, const demo_camera *camera) {
    const demo_studio *studio = state;
    glUniformMatrix4fv(demo_studio_uniform(studio, SCENE, "ray_from_clip"), 1, GL_FALSE,
                       camera->ray_from_clip[0]);
    glUniform3fv(demo_studio_uniform(studio, SCENE, "eye"), 1, camera->eye);
    glUniform2f(demo_studio_uniform(studio, SCENE, "pixels"), (float)camera->drawn.width,
                (float)camera->drawn.height);
    // Every motion repeats in this time, and a float would not keep a much longer one exactly.
    glUniform1f(demo_studio_uniform(studio, SCENE, "seconds"),
                (float)fmod(camera->seconds, 200 * M_PI));
    const demo_image input = {GL_RGBA16F, .texture = texture, camera->drawn, 1};
    demo_pass_run(&studio->passes, studio->programs[SCENE], &input);
    return true;
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    demo_studio *studio = state;
    if (!demo_studio_resize(studio, PICTURE, camera->drawn.width, camera->drawn.height, 1))
        return false;
    glActiveTexture(GL_TEXTURE0 + BLOOMED);
    glBindTexture(GL_TEXTURE_2D, view->texture);
    demo_studio_fill(studio, PICTURE);
    demo_pass_copy(&studio->passes, &studio->images[PICTURE], camera->framebuffer, camera->picture);
    return true;
}

const demo_painter bloom_painter = {create, draw, destroy, .draw_input = draw_input};
