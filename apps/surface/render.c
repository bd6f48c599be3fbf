// Drawing the mesh. How many vertices there are follows from how many bytes arrived.
#include <stdlib.h>

#include "demo/render/pass.h"
#include "display/canvas.h"
#include "nets.h"
#include "shaders.h"
#include "surface.h"

typedef struct renderer {
    demo_passes passes;
    GLuint backdrop;
    GLuint glaze;
    ferry_canvas smooth; // with several samples to a pixel; unused at low quality
} renderer;

static void destroy(void *state) {
    renderer *self = state;
    glDeleteProgram(self->backdrop);
    glDeleteProgram(self->glaze);
    ferry_canvas_destroy(&self->smooth);
    demo_passes_destroy(&self->passes);
    free(self);
}

static void *create(const void *settings, demo_quality quality) {
    (void)settings;
    renderer *self = compute_backend_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (renderer){.smooth.samples = quality == DEMO_QUALITY_LOW ? 0 : 4};
    demo_passes_create(&self->passes, false, "");
    self->backdrop =
        demo_pass_compile(&self->passes, "backdrop", GL_TEXTURE_2D, shader_backdrop_glsl);
    self->glaze =
        demo_pass_compile_drawing(&self->passes, "glaze", shader_mesh_vert, shader_glaze_frag);
    if (self->backdrop && self->glaze)
        return self;
    destroy(self);
    return NULL;
}

static void draw_mesh(const renderer *self, const ferry_view *view, const demo_camera *camera) {
    glUseProgram(self->glaze);
    glUniformMatrix4fv(glGetUniformLocation(self->glaze, "view_projection"), 1, GL_FALSE,
                       camera->view_projection[0]);
    glUniform3fv(glGetUniformLocation(self->glaze, "eye"), 1, camera->eye);
    glBindBuffer(GL_ARRAY_BUFFER, view->buffer);
    glVertexAttribPointer(0, 4, GL_SHORT, GL_TRUE, sizeof(surface_vertex), NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes a place in a buffer as a pointer
    const void *normals = (void *)offsetof(surface_vertex, normal);
    glVertexAttribPointer(1, 4, GL_BYTE, GL_TRUE, sizeof(surface_vertex), normals);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(view->bytes / sizeof(surface_vertex)));
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    glDisableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
}

static bool draw(void *state, const ferry_view *view, const demo_camera *camera) {
    renderer *self = state;
    const ferry_extent size = camera->picture;
    if (self->smooth.samples > 0) {
        if (!ferry_canvas_resize(&self->smooth, size))
            return false;
        ferry_canvas_bind(&self->smooth);
    }
    glBindVertexArray(self->passes.vertex_array);
    glUseProgram(self->backdrop);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    draw_mesh(self, view, camera);
    if (self->smooth.samples > 0) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, camera->framebuffer);
        glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    return true;
}

const demo_renderer surface_renderer = {create, draw, destroy};
