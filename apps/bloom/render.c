// GL's two ends of the round trip: it draws the scene that CUDA reads, and tone maps the result.
// Both of those textures belong to channels.
#include <math.h>

#include "bloom.h"
#include "demo/render/graph.h"
#include "shaders.h"

enum {
    SCENE,
    BLOOMED,
    PICTURE
};

static demo_graph_desc describe(const demo_setup *setup) {
    return (demo_graph_desc){
        .passes[SCENE] = {"scene", GL_RGBA16F, shader_scene_glsl, .is_external = true},
        .passes[BLOOMED] = {"bloomed", GL_RGBA16F, .is_external = true},
        .passes[PICTURE] = {"picture", GL_RGBA8, shader_tone_map_glsl},
        .defines = {{"SAMPLES", setup->quality == DEMO_QUALITY_HIGH ? 4 : 1}},
    };
}

void bloom_draw_scene(demo_graph *graph, GLuint texture, const demo_camera *camera) {
    demo_graph_attach(graph, SCENE, texture);
    demo_graph_set_camera(graph, SCENE, camera);
    // Every motion repeats in this time, and a float would not keep a much longer one exactly.
    glUniform1f(glGetUniformLocation(graph->programs[SCENE], "seconds"),
                (float)fmod(camera->seconds, 200 * M_PI));
    demo_graph_run(graph, SCENE, SCENE);
}

static void draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera) {
    (void)camera;
    demo_graph_attach(graph, BLOOMED, view->texture);
    demo_graph_run(graph, PICTURE, PICTURE);
}

const demo_renderer bloom_renderer = {describe, draw};
