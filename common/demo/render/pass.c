#include "demo/render/pass.h"

#include <stdio.h>

#include "shaders.h"

enum {
    GROUP_SIDE = 8 // as in kernel.glsl
};

static const char version[] = "#version 330 core\n"; // a kernel has its own, in kernel.glsl

static int computing; // how many demo_passes do

bool demo_image_resize(demo_image *image, int unit, ferry_extent size, int layers) {
    const GLenum target = demo_image_target(image);
    const bool whole_numbers = image->format == GL_R32UI;
    const GLenum components = whole_numbers ? GL_RED_INTEGER : GL_RGBA;
    image->size = size;
    image->layers = layers;
    if (!image->texture)
        glGenTextures(1, &image->texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, image->texture);
    if (target == GL_TEXTURE_2D)
        glTexImage2D(target, 0, (GLint)image->format, size.width, size.height, 0, components,
                     GL_UNSIGNED_INT, NULL);
    else
        glTexImage3D(target, 0, (GLint)image->format, size.width, size.height, layers, 0,
                     components, GL_UNSIGNED_INT, NULL);

    const GLint filter = whole_numbers ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(target, GL_TEXTURE_WRAP_S,
                    image->edges == DEMO_ENDS ? GL_CLAMP_TO_EDGE : GL_REPEAT);
    glTexParameteri(target, GL_TEXTURE_WRAP_T,
                    image->edges == DEMO_TILES ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                    image->has_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter);
    if (image->has_mipmaps)
        glGenerateMipmap(target);
    return display_gl_check("making a texture");
}

bool demo_passes_create(demo_passes *passes, bool prefer_compute, const char *definitions) {
    passes->compute = prefer_compute && GLEW_VERSION_4_3;
    computing += passes->compute;
    snprintf(passes->definitions, sizeof passes->definitions, "%s", definitions);
    glGenFramebuffers(1, &passes->framebuffer);
    glGenVertexArrays(1, &passes->vertex_array);
    if (!passes->compute)
        return true;
    passes->clear_kernel = demo_pass_compile_kernel(passes, "clear", shader_clear_comp);
    passes->mipmap_kernel = demo_pass_compile_kernel(passes, "mipmap", shader_mipmap_comp);
    return passes->clear_kernel && passes->mipmap_kernel;
}

bool demo_passes_are_compute(void) {
    return computing > 0;
}

void demo_passes_destroy(const demo_passes *passes) {
    computing -= passes->compute;
    glDeleteProgram(passes->mipmap_kernel);
    glDeleteProgram(passes->clear_kernel);
    glDeleteVertexArrays(1, &passes->vertex_array);
    glDeleteFramebuffers(1, &passes->framebuffer);
}

// ---- Compiling ----------------------------------------------------------------------------------

GLuint demo_pass_compile_kernel(const demo_passes *passes, const char *name, const char *source) {
    const display_gl_stage stage = {GL_COMPUTE_SHADER,
                                    {shader_kernel_glsl, passes->definitions, source}};
    return display_gl_link(name, &stage, 1);
}

GLuint demo_pass_compile_drawing(const demo_passes *passes, const char *name, const char *vertex,
                                 const char *fragment) {
    const display_gl_stage stages[] = {
        {GL_VERTEX_SHADER, {version, passes->definitions, vertex}},
        {GL_FRAGMENT_SHADER, {version, passes->definitions, fragment}}};
    return display_gl_link(name, stages, 2);
}

static const char *image_types(GLenum target) {
    if (target == GL_TEXTURE_2D)
        return "#define IMAGE image2D\n#define PLACE ivec2\n";
    return target == GL_TEXTURE_3D ? "#define IMAGE image3D\n#define PLACE ivec3\n"
                                   : "#define IMAGE image2DArray\n#define PLACE ivec3\n";
}

GLuint demo_pass_compile(const demo_passes *passes, const char *name, GLenum target,
                         const char *source) {
    const char *definitions = passes->definitions;
    const display_gl_stage kernel = {
        GL_COMPUTE_SHADER,
        {shader_kernel_glsl, definitions, image_types(target), shader_pass_comp, source}};
    const display_gl_stage drawing[] = {
        {GL_VERTEX_SHADER, {version, shader_pass_vert}},
        {GL_FRAGMENT_SHADER, {version, definitions, shader_pass_frag, source}}};
    return passes->compute ? display_gl_link(name, &kernel, 1) : display_gl_link(name, drawing, 2);
}

// ---- Running ------------------------------------------------------------------------------------

static void launch(const demo_image *image, int level, ferry_extent grid) {
    // No texture that the kernel samples or writes may be left as what GL draws into.
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    // All the layers at once: GL on Direct3D 12 cannot show one of them as an image2D.
    glBindImageTexture(0, image->texture, level, GL_TRUE, 0, GL_READ_WRITE, image->format);
    // GL does not order a kernel's stores. They must wait for whatever still uses the image, such
    // as the last frame's blit, and whatever uses it next must wait for them.
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glDispatchCompute((GLuint)(grid.width + GROUP_SIDE - 1) / GROUP_SIDE,
                      (GLuint)(grid.height + GROUP_SIDE - 1) / GROUP_SIDE, (GLuint)image->layers);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT);
}

void demo_pass_dispatch(GLuint program, const demo_image *image, ferry_extent grid) {
    glUseProgram(program);
    launch(image, 0, grid);
}

void demo_pass_draw_into(const demo_passes *passes, const demo_image *image, int layer) {
    glBindFramebuffer(GL_FRAMEBUFFER, passes->framebuffer);
    if (demo_image_target(image) == GL_TEXTURE_2D)
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image->texture, 0);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image->texture, 0, layer);
    glViewport(0, 0, image->size.width, image->size.height);
    glBindVertexArray(passes->vertex_array);
}

void demo_pass_run(const demo_passes *passes, GLuint program, const demo_image *image) {
    if (passes->compute) {
        demo_pass_dispatch(program, image, image->size);
        return;
    }
    glUseProgram(program);
    for (int layer = 0; layer < image->layers; layer++) {
        glUniform1i(glGetUniformLocation(program, "layer"), layer);
        demo_pass_draw_into(passes, image, layer);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void demo_pass_make_mipmaps(const demo_passes *passes, const demo_image *image, int unit) {
    const GLenum target = demo_image_target(image);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    // The first time, it takes GL to give the levels their storage.
    GLint side = 0;
    glGetTexLevelParameteriv(target, 1, GL_TEXTURE_WIDTH, &side);
    if (!passes->compute || target != GL_TEXTURE_2D_ARRAY || side == 0)
        glGenerateMipmap(target);
    if (!passes->compute || target != GL_TEXTURE_2D_ARRAY)
        return;

    // A filter that blends two levels would also read the one that is being written.
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    const GLuint kernel = passes->mipmap_kernel;
    glUseProgram(kernel);
    glUniform1i(glGetUniformLocation(kernel, "finer"), unit);
    for (int level = 1; (side = image->size.width >> level) > 0; level++) {
        glUniform1f(glGetUniformLocation(kernel, "finer_level"), (float)level - 1);
        launch(image, level, (ferry_extent){side, side});
    }
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void demo_pass_clear(const demo_passes *passes, const demo_image *image, GLuint value) {
    if (passes->compute) {
        glUseProgram(passes->clear_kernel);
        glUniform1ui(glGetUniformLocation(passes->clear_kernel, "value"), value);
        demo_pass_dispatch(passes->clear_kernel, image, image->size);
    } else {
        demo_pass_draw_into(passes, image, 0);
        glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){value});
    }
}

void demo_pass_add_points(int count) {
    glEnableVertexAttribArray(0);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_POINTS, 0, count);
    glDisable(GL_BLEND);
    glDisableVertexAttribArray(0);
}

void demo_pass_copy(const demo_passes *passes, const demo_image *image, GLuint framebuffer,
                    ferry_extent size) {
    demo_pass_draw_into(passes, image, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, image->size.width, image->size.height, 0, 0, size.width, size.height,
                      GL_COLOR_BUFFER_BIT,
                      ferry_extents_equal(image->size, size) ? GL_NEAREST : GL_LINEAR);
}
