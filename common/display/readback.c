// Carries finished pictures from the context that draws them to a window on another GL.
//
//     the compute GPU   | draw n | read n | draw n+1 | read n+1 |
//     the window        |   show n-1      |   show n            |
//
// The reading is a backward channel to host memory. Between calls the drawing context is current.
#include "display/readback.h"

#include "base/samples.h"
#include "display/display.h"
#include "display/headless.h"
#include "display/window.h"

// ---- The channel, which a browser's display uses too --------------------------------------------

bool ferry_readback_fit(ferry_display *display, ferry_desc desc, int depth) {
    struct ferry_readback *self = &display->readback;
    const ferry_channel_desc pictures = {
        .bytes = 4 * ferry_area(display->canvas.size), .depth = depth, .backward = true};
    if (self->pictures)
        return ferry_display_passes(ferry_channel_resize(self->pictures, pictures.bytes));
    desc.get_proc_address = ferry_headless_get_proc_address;
    desc.nonblocking_stream = true; // it carries only GL's work
    return (self->ferry || ferry_display_passes(ferry_open(&desc, &self->ferry))) &&
           ferry_display_passes(ferry_channel_create(self->ferry, &pictures, &self->pictures));
}

static bool send(struct ferry_readback *self, const ferry_canvas *canvas, GLenum format) {
    const ferry_frame *frame = NULL;
    if (!ferry_display_passes(ferry_channel_begin(self->pictures, &frame)))
        return false;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, frame->buffer);
    if (self->watcher)
        self->watcher(self->user, false);
    ferry_canvas_read_pixels(canvas, format, NULL);
    if (self->watcher)
        self->watcher(self->user, true);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    const bool is_read = ferry_context_check("reading the picture");
    return ferry_display_passes(ferry_channel_submit(self->pictures)) && is_read;
}

bool ferry_readback_take(ferry_display *display, GLenum format, bool newest,
                         const ferry_view **view) {
    struct ferry_readback *self = &display->readback;
    return send(self, &display->canvas, format) &&
           ferry_display_passes(
               (newest ? ferry_channel_drain : ferry_channel_view)(self->pictures, view));
}

// ---- The window ---------------------------------------------------------------------------------

static bool resize(ferry_display *display) {
    return ferry_readback_fit(display, ferry_display_on_mesa, 2);
}

static void fit_copy(struct ferry_readback *self, ferry_extent size) {
    if (!self->texture) {
        glGenTextures(1, &self->texture);
        glGenFramebuffers(1, &self->copy.framebuffer);
    }
    self->copy.size = size;
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size.width, size.height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                 NULL);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->copy.framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, self->texture, 0);
}

static bool put_in_window(ferry_display *display, const void *pixels) {
    struct ferry_readback *self = &display->readback;
    const ferry_extent size = display->canvas.size;
    if (!ferry_extents_equal(size, self->copy.size))
        fit_copy(self, size);
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_BGRA, GL_UNSIGNED_BYTE,
                    pixels);
    return ferry_window_present(&self->copy, &display->overlay);
}

static bool present(ferry_display *display, unsigned flags) {
    struct ferry_readback *self = &display->readback;
    if (!ferry_window_is_visible())
        return true;
    // Another shape may have the same count of bytes, and so leave the channel as it was.
    const bool newest = (flags & FERRY_PRESENT_AT_ONCE) ||
                        !ferry_extents_equal(display->canvas.size, self->last_size);
    self->last_size = display->canvas.size;
    const ferry_view *view = NULL;
    const double started = ferry_now();
    if (!ferry_readback_take(display, GL_BGRA, newest, &view))
        return false;
    self->crossing_ms = 1e3 * (ferry_now() - started);
    if (self->poster && !display->overlay.draw &&
        ferry_window_post(self->poster, view->data, display->canvas.size))
        return true;

    // A thread cannot hold an EGL context and a GLX one at once, so each is let go first.
    ferry_headless_release_context(&display->headless);
    const bool shown = ferry_window_take_context() && put_in_window(display, view->data);
    ferry_window_release_context();
    return ferry_headless_take_context(&display->headless) && shown;
}

static void close_display(ferry_display *display) {
    ferry_poster_close(display->readback.poster);
    ferry_close(display->readback.ferry);
    ferry_headless_close(&display->headless);
    ferry_window_backend.close(display);
}

const ferry_display_backend ferry_readback_backend = {ferry_headless_get_proc_address, resize,
                                                      present, close_display, &ferry_window_screen};
