// GL's two ends of the round trip: it draws the scene into the input, and tone maps the result.
#include <math.h>
#include <stdlib.h>

#include "bloom.h"
#include "demo/render/graph.h"
#include "shaders.h"

// The textures of the first two are the channels' own.
enum {
    SCENE,
    BLOOMED,
    PICTURE,
    IMAGES,
};

static const demo_pass_desc recipes[IMAGES] = {
    [SCENE] = {"scene", .pass = shader_scene_glsl},
    [BLOOMED] = {"bloomed"},
    [PICTURE] = {"picture", {GL_RGBA8}, shader_develop_glsl},
};

static void destroy(void *graph) {
    demo_graph_destroy(graph);
    free(graph);
}

static void *create(const void *settings, demo_quality quality) {
    (void)settings;
    demo_graph *graph = compute_backend_cpu.allocate(sizeof *graph);
    if (!graph)
        return NULL;
    *graph = (demo_graph){0};
    const bool high = quality == DEMO_QUALITY_HIGH;
    if (demo_graph_create(graph, recipes, IMAGES, high,
                          high ? "#define SAMPLES 4\n" : "#define SAMPLES 1\n"))
        return graph;
    destroy(graph);
    return NULL;
}

void bloom_draw_scene(demo_drawing *drawing, GLuint texture, const demo_camera *camera) {
    const demo_graph *graph = drawing->self;
    glUniformMatrix4fv(demo_graph_uniform(graph, SCENE, "ray_from_clip"), 1, GL_FALSE,
                       camera->ray_from_clip[0]);
    glUniform3fv(demo_graph_uniform(graph, SCENE, "eye"), 1, camera->eye);
    glUniform2f(demo_graph_uniform(graph, SCENE, "pixels"), (float)camera->drawn.width,
                (float)camera->drawn.height);
    // Every motion repeats in this time, and a float would not keep a much longer one exactly.
    glUniform1f(demo_graph_uniform(graph, SCENE, "seconds"),
                (float)fmod(camera->seconds, 200 * M_PI));
    const demo_image input = {GL_RGBA16F, .texture = texture, camera->drawn, 1};
    demo_pass_run(&graph->passes, graph->programs[SCENE], &input);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    demo_graph *graph = state;
    if (!demo_graph_resize(graph, PICTURE, camera->drawn.width, camera->drawn.height, 1))
        return false;
    glActiveTexture(GL_TEXTURE0 + BLOOMED);
    glBindTexture(GL_TEXTURE_2D, view->texture);
    demo_graph_fill(graph, PICTURE);
    demo_pass_copy(&graph->passes, &graph->images[PICTURE], camera->framebuffer, camera->picture);
    return true;
}

const demo_renderer bloom_renderer = {create, draw, destroy};
