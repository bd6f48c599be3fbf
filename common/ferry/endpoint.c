#include "ferry/endpoint.h"

#include "ferry/error.h"
#include "ferry/format.h"
#include "ferry/pixel_state.h"

static GLenum texture_target(const ferry_endpoint *self) {
    return self->desc.target == GL_RENDERBUFFER ? GL_TEXTURE_2D : self->desc.target;
}

// GL takes these whole, in its "3D" calls. It takes a cube map one face at a time.
static bool is_layered(GLenum target) {
    return target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_3D;
}

// While a PBO is bound, GL reads a pointer as an offset into it.
static void *offset_of(ferry_level level, int slice) {
    const size_t offset = level.offset + (size_t)slice * level.row_bytes * (size_t)level.height;
    return (void *)offset; // NOLINT(performance-no-int-to-ptr)
}

// ---- Ferry's texture ----------------------------------------------------------------------------

static ferry_status allocate_levels(const ferry_endpoint *self, int first, int end) {
    const ferry_gl *gl = self->gl;
    const ferry_pixel *pixel = ferry_pixel_of(self->desc.format);
    const GLenum target = texture_target(self);
    const ferry_pixel_state saved = ferry_pixel_state_set(gl, false, target, self->texture, 0);
    for (int i = first; i < end; i++) {
        const ferry_level level = ferry_level_of(&self->desc, i);
        if (is_layered(target))
            gl->TexImage3D(target, i, (GLint)pixel->internal, level.width, level.height,
                           level.slices, 0, pixel->components, pixel->type, NULL);
        for (int face = 0; !is_layered(target) && face < level.slices; face++)
            gl->TexImage2D(ferry_gl_face(target, face), i, (GLint)pixel->internal, level.width,
                           level.height, 0, pixel->components, pixel->type, NULL);
    }
    ferry_pixel_state_restore(gl, &saved);
    const ferry_status status = ferry_gl_check(gl, "glTexImage");
    if (status != FERRY_ERROR_GL)
        return status;
    return FERRY_RAISE(FERRY_ERROR_REFUSED,
                       "this GL makes no such texture in GL_%s (%s); try GL_RGBA8", pixel->name,
                       ferry_last_error());
}

// GL's default filter samples black without mipmaps, and so does any blend of integers.
static ferry_status make_texture(ferry_endpoint *self) {
    const ferry_gl *gl = self->gl;
    const GLenum target = texture_target(self);
    const bool integer = ferry_pixel_of(self->desc.format)->integer;
    const GLint filter = integer ? GL_NEAREST : GL_LINEAR;
    const GLint mip_filter = integer ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    gl->GenTextures(1, &self->texture);
    const GLuint previous = ferry_gl_swap_texture(gl, target, self->texture);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, self->desc.levels > 1 ? mip_filter : filter);
    if (self->desc.levels > 1)
        gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, self->desc.levels - 1);
    gl->BindTexture(target, previous);
    return allocate_levels(self, 0, self->desc.levels);
}

ferry_status ferry_endpoint_reserve_levels(const ferry_endpoint *self) {
    return self->borrowed || self->desc.levels > 1
               ? FERRY_OK
               : allocate_levels(self, 1, ferry_most_levels(&self->desc));
}

ferry_status ferry_endpoint_resize(ferry_endpoint *self, const ferry_description *described) {
    self->desc = described->desc;
    self->desc.object = self->texture;
    self->bytes = described->bytes;
    return self->texture ? allocate_levels(self, 0, self->desc.levels) : FERRY_OK;
}

ferry_status ferry_endpoint_create(ferry_endpoint *self, const ferry_gl *gl,
                                   const ferry_description *described) {
    const ferry_channel_desc *desc = &described->desc;
    *self = (ferry_endpoint){gl, *desc, described->bytes, described->components, desc->object != 0};
    if (desc->format == FERRY_FORMAT_BUFFER)
        return desc->partial && !desc->object
                   ? ferry_gl_buffer_create(gl, self->bytes, GL_STREAM_COPY, &self->desc.object)
                   : FERRY_OK;
    if (desc->object && desc->target != GL_RENDERBUFFER) {
        self->texture = desc->object;
        return FERRY_OK;
    }
    FERRY_TRY(make_texture(self));
    if (!desc->object)
        self->desc.object = self->texture;
    return FERRY_OK;
}

void ferry_endpoint_destroy(ferry_endpoint *self) {
    if (!self->texture && !self->borrowed && self->desc.object)
        self->gl->DeleteBuffers(1, &self->desc.object);
    if (self->texture && (!self->borrowed || self->desc.target == GL_RENDERBUFFER))
        self->gl->DeleteTextures(1, &self->texture);
}

// ---- A renderbuffer and its stand-in ------------------------------------------------------------

static ferry_status blit(const ferry_endpoint *self, bool to_renderbuffer) {
    const ferry_gl *gl = self->gl;
    // OpenGL 2.1 has only the first, and OpenGL ES the first two.
    static const GLenum hindrances[] = {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD,
                                        GL_FRAMEBUFFER_SRGB};
    const size_t count = gl->version < 30 ? 1 : gl->es ? 2 : 3;
    bool enabled[FERRY_COUNT(hindrances)];
    for (size_t i = 0; i < count; i++) {
        enabled[i] = gl->IsEnabled(hindrances[i]);
        gl->Disable(hindrances[i]);
    }
    const GLint read = ferry_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING);
    const GLint drawn = ferry_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    const GLenum texture_end = to_renderbuffer ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    const GLenum other_end = to_renderbuffer ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
    GLuint framebuffers[2] = {0};
    gl->GenFramebuffers(2, framebuffers);
    gl->BindFramebuffer(texture_end, framebuffers[0]);
    gl->FramebufferTexture2D(texture_end, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, self->texture, 0);
    gl->BindFramebuffer(other_end, framebuffers[1]);
    gl->FramebufferRenderbuffer(other_end, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                self->desc.object);
    const int width = self->desc.width, height = self->desc.height;
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);

    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)read);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)drawn);
    gl->DeleteFramebuffers(2, framebuffers);
    for (size_t i = 0; i < count; i++)
        if (enabled[i])
            gl->Enable(hindrances[i]);
    return ferry_gl_check(gl, "glBlitFramebuffer");
}

// ---- Copying ------------------------------------------------------------------------------------

ferry_status ferry_endpoint_write_range(const ferry_endpoint *self, GLuint buffer, size_t offset,
                                        size_t bytes) {
    const ferry_gl *gl = self->gl;
    const ferry_channel_desc *desc = &self->desc;
    if (!self->texture)
        return ferry_gl_buffer_copy(gl, buffer, 0, desc->object, offset, bytes);
    const size_t row_bytes = ferry_level_of(desc, 0).row_bytes;
    const ferry_pixel_state saved =
        ferry_pixel_state_set(gl, false, desc->target, self->texture, buffer);
    gl->TexSubImage2D(desc->target, 0, 0, (GLint)(offset / row_bytes), desc->width,
                      (GLsizei)(bytes / row_bytes), self->components,
                      ferry_pixel_of(desc->format)->type, NULL);
    ferry_pixel_state_restore(gl, &saved);
    return ferry_gl_check(gl, "glTexSubImage");
}

ferry_status ferry_endpoint_write(const ferry_endpoint *self, GLuint buffer, size_t bytes) {
    const ferry_gl *gl = self->gl;
    if (!self->texture)
        return ferry_gl_buffer_copy(gl, buffer, 0, self->desc.object, 0, bytes);
    const GLenum target = texture_target(self), type = ferry_pixel_of(self->desc.format)->type;
    const ferry_pixel_state saved = ferry_pixel_state_set(gl, false, target, self->texture, buffer);
    for (int i = 0; i < self->desc.levels; i++) {
        const ferry_level level = ferry_level_of(&self->desc, i);
        if (is_layered(target))
            gl->TexSubImage3D(target, i, 0, 0, 0, level.width, level.height, level.slices,
                              self->components, type, offset_of(level, 0));
        for (int face = 0; !is_layered(target) && face < level.slices; face++)
            gl->TexSubImage2D(ferry_gl_face(target, face), i, 0, 0, level.width, level.height,
                              self->components, type, offset_of(level, face));
    }
    ferry_pixel_state_restore(gl, &saved);
    FERRY_TRY(ferry_gl_check(gl, "glTexSubImage"));
    return self->desc.target == GL_RENDERBUFFER ? blit(self, true) : FERRY_OK;
}

// OpenGL ES has no glGetTexImage, and reads only what is attached to a framebuffer.
static void read_pixels(const ferry_endpoint *self, int index, ferry_level level, GLenum type) {
    const ferry_gl *gl = self->gl;
    const GLenum target = texture_target(self);
    const GLint was_read = ferry_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING),
                was_drawn = ferry_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    // For drawing too: NVIDIA's GL reads very slowly while that framebuffer is incomplete.
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int slice = 0; slice < level.slices; slice++) {
        if (is_layered(target))
            gl->FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, self->texture,
                                        index, slice);
        else
            gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                     ferry_gl_face(target, slice), self->texture, index);
        gl->ReadPixels(0, 0, level.width, level.height, self->components, type,
                       offset_of(level, slice));
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)was_read);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)was_drawn);
    gl->DeleteFramebuffers(1, &framebuffer);
}

ferry_status ferry_endpoint_read(const ferry_endpoint *self, GLuint buffer, size_t bytes) {
    const ferry_gl *gl = self->gl;
    if (!self->texture)
        return ferry_gl_buffer_copy(gl, self->desc.object, 0, buffer, 0, bytes);
    if (self->desc.target == GL_RENDERBUFFER)
        FERRY_TRY(blit(self, false));
    const GLenum target = texture_target(self), type = ferry_pixel_of(self->desc.format)->type;
    const ferry_pixel_state saved = ferry_pixel_state_set(gl, true, target, self->texture, buffer);
    for (int i = 0; i < self->desc.levels; i++) {
        const ferry_level level = ferry_level_of(&self->desc, i);
        if (gl->es)
            read_pixels(self, i, level, type);
        for (int face = 0; !gl->es && face < (is_layered(target) ? 1 : level.slices); face++)
            gl->GetTexImage(ferry_gl_face(target, face), i, self->components, type,
                            offset_of(level, face));
    }
    ferry_pixel_state_restore(gl, &saved);
    return ferry_gl_check(gl, gl->es ? "glReadPixels" : "glGetTexImage");
}

ferry_status ferry_endpoint_save(const ferry_endpoint *self, GLuint *buffer) {
    FERRY_TRY(ferry_gl_buffer_create(self->gl, self->bytes, GL_STREAM_READ, buffer));
    return ferry_endpoint_read(self, *buffer, self->bytes);
}
