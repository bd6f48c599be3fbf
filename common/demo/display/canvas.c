#include "demo/display/canvas.h"

#include <math.h>
#include <stdlib.h>

static GLuint attach(GLenum attachment, GLenum format, const demo_canvas *canvas) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, canvas->samples, format, canvas->size.width,
                                     canvas->size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

bool demo_canvas_resize(demo_canvas *canvas, demo_extent size) {
    if (demo_extents_equal(size, canvas->size))
        return true;
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &max_side);
    if (size.width > max_side || size.height > max_side)
        return DEMO_FAIL("this GL draws pictures up to %dx%d; choose a smaller --window", max_side,
                         max_side);
    demo_canvas_destroy(canvas);
    canvas->size = size;
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    canvas->colour = attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, canvas);
    canvas->depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, canvas);
    if (!demo_gl_check("making the canvas"))
        return false;
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           DEMO_FAIL("GL cannot draw into %dx%d pixels; choose a smaller --window", size.width,
                     size.height);
}

void demo_canvas_destroy(demo_canvas *canvas) {
    if (canvas->framebuffer) {
        glDeleteFramebuffers(1, &canvas->framebuffer);
        glDeleteRenderbuffers(1, &canvas->colour);
        glDeleteRenderbuffers(1, &canvas->depth);
    }
    free(canvas->rgb);
    *canvas = (demo_canvas){canvas->samples};
}

void demo_canvas_bind(const demo_canvas *canvas) {
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glViewport(0, 0, canvas->size.width, canvas->size.height);
}

void demo_canvas_show(const demo_canvas *canvas, demo_extent window) {
    const demo_extent size = canvas->size;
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

bool demo_canvas_prepare_to_read(demo_canvas *canvas) {
    if (!canvas->rgb)
        canvas->rgb = malloc(3 * (size_t)canvas->size.width * (size_t)canvas->size.height);
    return canvas->rgb || DEMO_FAIL("out of memory for the picture; choose a smaller --window");
}

bool demo_canvas_read(demo_canvas *canvas, demo_picture *picture) {
    if (!demo_canvas_prepare_to_read(canvas))
        return false;
    const demo_extent size = canvas->size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, canvas->rgb);
    *picture = (demo_picture){size, canvas->rgb};
    return demo_gl_check("reading the picture back");
}
