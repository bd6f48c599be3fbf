#include "display/viewer/renderer.h"

#include "shaders.h"

bool ferry_renderer_open(ferry_renderer *self, const ferry_display *display,
                         const ferry_desc *compute) {
    const ferry_display_info *info = ferry_display_get_info(display);
    const ferry_message drawing = ferry_sprintf("%d", info->drawing_device);
    ferry_desc desc = *compute;
    desc.get_proc_address = info->get_proc_address;
    desc.nonblocking_stream = true;
    // Left to choose, staged and peer might take another GPU than the one that draws.
    if (info->drawing_device >= 0)
        desc.device = drawing.text;
    if (!ferry_display_passes(ferry_open(&desc, &self->ferry)))
        return false;
    const display_gl_stage stages[] = {{GL_VERTEX_SHADER, {shader_picture_vert}},
                                       {GL_FRAGMENT_SHADER, {shader_picture_frag}}};
    self->program = ferry_context_start_link(stages, FERRY_COUNT(stages));
    glGenVertexArrays(1, &self->vertex_array);
    return ferry_context_finish_link("viewer's", self->program) &&
           ferry_context_check("preparing to draw");
}

void ferry_renderer_close(ferry_renderer *self) {
    ferry_close(self->ferry);
    *self = (ferry_renderer){0};
}

static bool fit_channel(ferry_renderer *self, ferry_extent size) {
    const ferry_channel_desc desc = {.format = FERRY_FORMAT_RGBA8, size.width, size.height};
    self->size = size;
    return ferry_display_passes(
        self->channel ? ferry_channel_resize_image(self->channel, size.width, size.height)
                      : ferry_channel_create(self->ferry, &desc, &self->channel));
}

// The rows are sent top first, as they are, and the shader reads them that way up.
bool ferry_renderer_load(ferry_renderer *self, const ferry_snapshot *snapshot, ferry_range *range) {
    // A snapshot on the host has no stream, and NULL would name the program's default one.
    const ferry_source source = {snapshot->rgba,
                                 .stream = snapshot->stream ? snapshot->stream
                                                            : ferry_get_info(self->ferry)->stream};
    const ferry_view *view = NULL;
    if (!fit_channel(self, (ferry_extent){snapshot->image.width, snapshot->image.height}) ||
        !ferry_snapshot_colour(snapshot, range) ||
        !ferry_display_passes(ferry_channel_send(self->channel, &source)) ||
        !ferry_display_passes(ferry_channel_drain(self->channel, &view)))
        return false;
    self->texture = view->texture;
    return snapshot->backend->finish(snapshot);
}

bool ferry_renderer_draw(const ferry_renderer *self, ferry_viewport viewport, ferry_extent screen) {
    if (!self->texture) {
        glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0, 0, 0, 1});
        return ferry_context_check("clearing the picture");
    }
    const ferry_placing placing = ferry_viewport_place(viewport, self->size, screen);
    glUseProgram(self->program);
    glUniform2f(glGetUniformLocation(self->program, "corner"), (float)placing.left,
                (float)placing.top);
    glUniform1f(glGetUniformLocation(self->program, "step_size"), (float)placing.step);
    glUniform1f(glGetUniformLocation(self->program, "screen_height"), (float)screen.height);
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glBindVertexArray(self->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return ferry_context_check("drawing the picture");
}
