// Drawing the ocean: pack the frame into a mipmapped texture, then the water, then the sky.
#include <stdlib.h>

#include "demo/display/gl.h"
#include "ocean.h"
#include "shaders.h"

// The water is a fan of quads around the eye. Its rings grow with distance, so that the quads stay
// about the same size on the screen.
enum {
    SPOKES = 320,
    RINGS = 300,
    WATER_INDICES = 6 * SPOKES * RINGS,
    NOISE_SIZE = 1024,
};

enum {
    UNIT_SURFACE,
    UNIT_NOISE,
};

// A mipmapped, repeating texture that a shader draws into.
typedef struct target {
    int size;
    GLuint texture;
    GLuint framebuffer;
} target;

typedef struct painter {
    target surface;
    target noise;
    GLuint vertex_array;
    GLuint water_indices;
    GLuint pack_program;
    GLuint water_program;
    GLuint sky_program;
} painter;

size_t ocean_painter_bytes(const ocean_settings *settings) {
    const size_t level_0 = 8 * ocean_plane_floats(settings) + (size_t)4 * NOISE_SIZE * NOISE_SIZE;
    return level_0 * 4 / 3 + WATER_INDICES * sizeof(GLuint);
}

static bool target_create(target *self, GLint format, int size) {
    self->size = size;
    glGenTextures(1, &self->texture);
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, size, size, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
    glGenFramebuffers(1, &self->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, self->texture, 0);
    return demo_gl_check("making the ocean's textures");
}

// Runs the program once for each texel, and leaves the texture bound.
static void target_fill(const target *self, GLuint program) {
    GLint framebuffer = 0, viewport[4];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    glGetIntegerv(GL_VIEWPORT, viewport);

    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glViewport(0, 0, self->size, self->size);
    glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)framebuffer);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void target_destroy(const target *self) {
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteTextures(1, &self->texture);
}

// There are no vertex attributes: the shader places each vertex from its index. Near rings come
// first, so that the depth test spares the shading of what they hide.
static bool make_water_indices(painter *self) {
    glGenBuffers(1, &self->water_indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->water_indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, WATER_INDICES * sizeof(GLuint), NULL, GL_STATIC_DRAW);
    GLuint *index = glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_WRITE_ONLY);
    for (GLuint quad = 0; index && quad < SPOKES * RINGS; quad++) {
        const GLuint next = quad - quad % SPOKES + (quad + 1) % SPOKES;
        const GLuint corners[6] = {quad, next, quad + SPOKES, quad + SPOKES, next, next + SPOKES};
        for (int corner = 0; corner < 6; corner++)
            *index++ = corners[corner];
    }
    return (index && glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER)) ||
           DEMO_FAIL("GL has no memory for the ocean's mesh");
}

static bool make_noise(painter *self) {
    const GLuint program = demo_gl_program("noise", shader_screen_vert, shader_noise_frag);
    const bool ready = program && target_create(&self->noise, GL_RG16, NOISE_SIZE);
    if (ready)
        target_fill(&self->noise, program);
    glDeleteProgram(program);
    return ready;
}

static bool make_programs(painter *self) {
    self->pack_program = demo_gl_program("pack", shader_screen_vert, shader_pack_frag);
    self->sky_program = demo_gl_program("sky", shader_screen_vert, shader_sky_frag);
    self->water_program = demo_gl_program("water", shader_water_vert, shader_water_frag);
    if (!self->pack_program || !self->sky_program || !self->water_program)
        return false;
    glUseProgram(self->sky_program);
    glUniform1i(glGetUniformLocation(self->sky_program, "noise"), UNIT_NOISE);
    const GLuint water = self->water_program;
    glUseProgram(water);
    glUniform1i(glGetUniformLocation(water, "noise"), UNIT_NOISE);
    glUniform1i(glGetUniformLocation(water, "surface"), UNIT_SURFACE);
    glUniform1f(glGetUniformLocation(water, "patch_metres"), OCEAN_PATCH_METRES);
    glUniform2i(glGetUniformLocation(water, "fan"), SPOKES, RINGS);
    return true;
}

static void destroy(void *state) {
    painter *self = state;
    glDeleteProgram(self->sky_program);
    glDeleteProgram(self->water_program);
    glDeleteProgram(self->pack_program);
    glDeleteBuffers(1, &self->water_indices);
    glDeleteVertexArrays(1, &self->vertex_array);
    target_destroy(&self->noise);
    target_destroy(&self->surface);
    free(self);
}

static void *create(const void *fields, demo_quality quality) {
    (void)quality;
    const ocean_settings *settings = fields;
    painter *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (painter){0};
    glGenVertexArrays(1, &self->vertex_array);
    glBindVertexArray(self->vertex_array);
    if (make_water_indices(self) && make_programs(self) && make_noise(self) &&
        target_create(&self->surface, GL_RGBA16F, (int)settings->size))
        return self;
    destroy(self);
    return NULL;
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    const painter *self = state;
    const GLuint water = self->water_program, sky = self->sky_program;
    glBindVertexArray(self->vertex_array);
    glActiveTexture(GL_TEXTURE0 + UNIT_NOISE);
    glBindTexture(GL_TEXTURE_2D, self->noise.texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_SURFACE);
    glBindTexture(GL_TEXTURE_2D_ARRAY, view->texture);
    target_fill(&self->surface, self->pack_program);

    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glUseProgram(water);
    glUniform3fv(glGetUniformLocation(water, "eye"), 1, camera->eye);
    glUniformMatrix4fv(glGetUniformLocation(water, "view_projection"), 1, GL_FALSE,
                       camera->view_projection[0]);
    glDrawElements(GL_TRIANGLES, WATER_INDICES, GL_UNSIGNED_INT, NULL);

    glUseProgram(sky);
    glUniformMatrix4fv(glGetUniformLocation(sky, "ray_from_clip"), 1, GL_FALSE,
                       camera->ray_from_clip[0]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_DEPTH_TEST);
    return true;
}

const demo_painter ocean_painter = {.create = create, .draw = draw, .destroy = destroy};
