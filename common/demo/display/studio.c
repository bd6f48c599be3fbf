#include "demo/display/studio.h"

#include <math.h>

static GLuint compile(const demo_passes *passes, const demo_recipe *recipe) {
    if (recipe->pass)
        return demo_pass_compile(passes, recipe->name, demo_image_target(&recipe->image),
                                 recipe->pass);
    if (recipe->kernel && passes->compute)
        return demo_pass_compile_kernel(passes, recipe->name, recipe->kernel);
    return demo_pass_compile_drawing(passes, recipe->name, recipe->vertex, recipe->fragment);
}

bool demo_studio_create(demo_studio *studio, const demo_recipe *recipes, int count,
                        bool prefer_compute, const char *definitions) {
    studio->count = count;
    if (!demo_passes_create(&studio->passes, prefer_compute, definitions))
        return false;
    for (int image = 0; image < count; image++) {
        studio->images[image] = recipes[image].image;
        if (!recipes[image].pass && !recipes[image].vertex)
            continue;
        studio->programs[image] = compile(&studio->passes, &recipes[image]);
        if (!studio->programs[image])
            return false;
        for (int unit = 0; unit < count; unit++)
            glUniform1i(demo_studio_uniform(studio, image, recipes[unit].name), unit);
        glUniform1i(demo_studio_uniform(studio, image, "previous"), image - 1);
    }
    return true;
}

void demo_studio_destroy(const demo_studio *studio) {
    for (int image = 0; image < studio->count; image++) {
        glDeleteProgram(studio->programs[image]);
        glDeleteTextures(1, &studio->images[image].texture);
    }
    demo_passes_destroy(&studio->passes);
}

bool demo_studio_resize(demo_studio *studio, int image, double width, double height, int layers) {
    const demo_extent size = {(int)ceil(width), (int)ceil(height)};
    demo_image *resized = &studio->images[image];
    return (demo_extents_equal(size, resized->size) && layers == resized->layers) ||
           demo_image_resize(resized, image, size, layers);
}

void demo_studio_bind(const demo_studio *studio) {
    for (int unit = 0; unit < studio->count; unit++) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glBindTexture(demo_image_target(&studio->images[unit]), studio->images[unit].texture);
    }
}

void demo_studio_fill(const demo_studio *studio, int image) {
    const demo_image *filled = &studio->images[image];
    demo_pass_run(&studio->passes, studio->programs[image], filled);
    if (filled->has_mipmaps)
        demo_pass_make_mipmaps(&studio->passes, filled, image);
}

GLint demo_studio_uniform(const demo_studio *studio, int image, const char *name) {
    glUseProgram(studio->programs[image]);
    return glGetUniformLocation(studio->programs[image], name);
}
