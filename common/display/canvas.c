#include "display/canvas.h"

#include <math.h>
#include <stdlib.h>

static GLuint attach(GLenum attachment, GLenum format, const ferry_canvas *canvas) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, canvas->samples, format, canvas->size.width,
                                     canvas->size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

// A texture, so that a compute shader can write it. The program's own binding is put back.
static GLuint attach_texture(ferry_extent size) {
    GLint bound = 0, unpack_buffer = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &unpack_buffer);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)unpack_buffer);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    return texture;
}

bool ferry_canvas_resize(ferry_canvas *canvas, ferry_extent size) {
    if (ferry_extents_equal(size, canvas->size))
        return true;
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &max_side);
    if (size.width > max_side || size.height > max_side)
        return DISPLAY_FAIL(FERRY_ERROR_REFUSED, "this GL draws pictures up to %dx%d", max_side,
                            max_side);
    ferry_canvas_destroy(canvas);
    canvas->size = size;
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    if (canvas->samples > 0)
        canvas->samples_of_colour = attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, canvas);
    else
        canvas->texture = attach_texture(size);
    canvas->depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, canvas);
    const bool made = ferry_context_check("making the canvas") &&
                      (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
                       DISPLAY_FAIL(FERRY_ERROR_REFUSED, "GL cannot draw into %dx%d pixels",
                                    size.width, size.height));
    if (!made)
        ferry_canvas_destroy(canvas);
    return made;
}

void ferry_canvas_destroy(ferry_canvas *canvas) {
    if (canvas->framebuffer) {
        glDeleteFramebuffers(1, &canvas->framebuffer);
        glDeleteTextures(1, &canvas->texture);
        glDeleteRenderbuffers(1, &canvas->samples_of_colour);
        glDeleteRenderbuffers(1, &canvas->depth);
    }
    free(canvas->rgb);
    *canvas = (ferry_canvas){canvas->samples};
}

void ferry_canvas_show(const ferry_canvas *canvas, ferry_extent window) {
    const ferry_extent size = canvas->size;
    const double scale =
        fmin((double)window.width / size.width, (double)window.height / size.height);
    const int width = (int)lround(scale * size.width), height = (int)lround(scale * size.height);
    const int left = (window.width - width) / 2, bottom = (window.height - height) / 2;

    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (width < window.width || height < window.height)
        glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0, 0, 0, 1});
    glBlitFramebuffer(0, 0, size.width, size.height, left, bottom, left + width, bottom + height,
                      GL_COLOR_BUFFER_BIT, width == size.width ? GL_NEAREST : GL_LINEAR);
}

// The canvas is bound for drawing too, meanwhile. A headless context has no framebuffer 0, and
// while that is bound for drawing, NVIDIA's glReadPixels is hundreds of times slower.
void ferry_canvas_read_pixels(const ferry_canvas *canvas, GLenum format, void *to) {
    GLint drawn = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glReadPixels(0, 0, canvas->size.width, canvas->size.height, format, GL_UNSIGNED_BYTE, to);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)drawn);
}

bool ferry_canvas_prepare_to_read(ferry_canvas *canvas) {
    if (!canvas->rgb)
        canvas->rgb = malloc(3 * ferry_area(canvas->size));
    return canvas->rgb || DISPLAY_FAIL(FERRY_ERROR_MEMORY, "out of memory for the picture");
}

bool ferry_canvas_read(ferry_canvas *canvas, ferry_picture *picture) {
    if (!ferry_canvas_prepare_to_read(canvas))
        return false;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    ferry_canvas_read_pixels(canvas, GL_RGB, canvas->rgb);
    *picture = (ferry_picture){canvas->size, canvas->rgb};
    return ferry_context_check("reading the picture back");
}

bool ferry_canvas_read_rgba(const ferry_canvas *canvas, uint8_t *rgba) {
    const ferry_extent size = canvas->size;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    ferry_canvas_read_pixels(canvas, GL_RGBA, rgba);
    const size_t row_bytes = 4 * (size_t)size.width;
    for (size_t row = 0; row < (size_t)size.height / 2; row++) {
        uint8_t *low = rgba + row * row_bytes;
        uint8_t *high = rgba + ((size_t)size.height - 1 - row) * row_bytes;
        for (size_t i = 0; i < row_bytes; i++) {
            const uint8_t byte = low[i];
            low[i] = high[i];
            high[i] = byte;
        }
    }
    return ferry_context_check("reading the picture back");
}
