#include "display/canvas.h"

#include <math.h>
#include <stdlib.h>

#include "base/say.h"

static GLuint attach(GLenum attachment, GLenum format, const ferry_canvas *canvas) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, canvas->samples, format, canvas->size.width,
                                     canvas->size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

bool ferry_canvas_resize(ferry_canvas *canvas, ferry_extent size) {
    if (ferry_extents_equal(size, canvas->size))
        return true;
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &max_side);
    if (size.width > max_side || size.height > max_side)
        return FERRY_FAIL("this GL draws pictures up to %dx%d; choose a smaller --window", max_side,
                          max_side);
    ferry_canvas_destroy(canvas);
    canvas->size = size;
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    canvas->colour = attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, canvas);
    canvas->depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, canvas);
    if (!display_gl_check("making the canvas"))
        return false;
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           FERRY_FAIL("GL cannot draw into %dx%d pixels; choose a smaller --window", size.width,
                      size.height);
}

void ferry_canvas_destroy(ferry_canvas *canvas) {
    if (canvas->framebuffer) {
        glDeleteFramebuffers(1, &canvas->framebuffer);
        glDeleteRenderbuffers(1, &canvas->colour);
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

bool ferry_canvas_prepare_to_read(ferry_canvas *canvas) {
    if (!canvas->rgb)
        canvas->rgb = malloc(3 * ferry_area(canvas->size));
    return canvas->rgb || FERRY_FAIL("out of memory for the picture; choose a smaller --window");
}

bool ferry_canvas_read(ferry_canvas *canvas, ferry_picture *picture) {
    if (!ferry_canvas_prepare_to_read(canvas))
        return false;
    const ferry_extent size = canvas->size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, canvas->rgb);
    *picture = (ferry_picture){size, canvas->rgb};
    return display_gl_check("reading the picture back");
}
