#include "demo/render/graph.h"

#include <math.h>

static GLuint compile(const demo_passes *passes, const demo_pass_desc *recipe) {
    if (recipe->pass)
        return demo_pass_compile(passes, recipe->name, demo_image_target(&recipe->image),
                                 recipe->pass);
    if (recipe->kernel && passes->compute)
        return demo_pass_compile_kernel(passes, recipe->name, recipe->kernel);
    return demo_pass_compile_drawing(passes, recipe->name, recipe->vertex, recipe->fragment);
}

bool demo_graph_create(demo_graph *graph, const demo_pass_desc *recipes, int count,
                       bool prefer_compute, const char *definitions) {
    graph->count = count;
    if (!demo_passes_create(&graph->passes, prefer_compute, definitions))
        return false;
    for (int image = 0; image < count; image++) {
        graph->images[image] = recipes[image].image;
        if (!recipes[image].pass && !recipes[image].vertex)
            continue;
        graph->programs[image] = compile(&graph->passes, &recipes[image]);
        if (!graph->programs[image])
            return false;
        for (int unit = 0; unit < count; unit++)
            glUniform1i(demo_graph_uniform(graph, image, recipes[unit].name), unit);
        glUniform1i(demo_graph_uniform(graph, image, "previous"), image - 1);
    }
    return true;
}

void demo_graph_destroy(const demo_graph *graph) {
    for (int image = 0; image < graph->count; image++) {
        glDeleteProgram(graph->programs[image]);
        glDeleteTextures(1, &graph->images[image].texture);
    }
    demo_passes_destroy(&graph->passes);
}

bool demo_graph_resize(demo_graph *graph, int image, double width, double height, int layers) {
    const ferry_extent size = {(int)ceil(width), (int)ceil(height)};
    demo_image *resized = &graph->images[image];
    return (ferry_extents_equal(size, resized->size) && layers == resized->layers) ||
           demo_image_resize(resized, image, size, layers);
}

void demo_graph_bind(const demo_graph *graph) {
    for (int unit = 0; unit < graph->count; unit++) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glBindTexture(demo_image_target(&graph->images[unit]), graph->images[unit].texture);
    }
}

void demo_graph_fill(const demo_graph *graph, int image) {
    const demo_image *filled = &graph->images[image];
    demo_pass_run(&graph->passes, graph->programs[image], filled);
    if (filled->has_mipmaps)
        demo_pass_make_mipmaps(&graph->passes, filled, image);
}

GLint demo_graph_uniform(const demo_graph *graph, int image, const char *name) {
    glUseProgram(graph->programs[image]);
    return glGetUniformLocation(graph->programs[image], name);
}
