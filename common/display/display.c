// An open display's calls. Each checks its arguments, and the backend does the rest.
#include "display/display.h"

#include <math.h>

#include "display/backend.h"
#include "display/loss.h"
#include "display/window.h"

const ferry_display_info *ferry_display_get_info(const ferry_display *self) {
    return &self->info;
}

void ferry_display_set_title(ferry_display *self, const char *title, const char *status) {
    if (self->backend->screen->set_title)
        self->backend->screen->set_title(self, title ? title : "", status ? status : "");
}

const ferry_input *ferry_display_poll(ferry_display *self, bool changed, double seconds) {
    const double year = 3e7; // GLFW takes no infinite wait
    self->input.event_count = 0;
    self->backend->screen->poll(self, changed, fmin(fmax(seconds, 0), year));
    return &self->input;
}

void ferry_display_wake(ferry_display *self) {
    self->backend->screen->wake(self);
}

void ferry_display_set_overlay(ferry_display *self, const ferry_overlay *overlay) {
    self->overlay = *overlay;
}

static bool begin(ferry_display *self, ferry_extent size) {
    if (!self || size.width < 1 || size.height < 1)
        return DISPLAY_FAIL(FERRY_ERROR_ARGUMENT,
                            "ferry_display_begin needs a display, and a size of at least 1x1");
    self->skips_canvas = false;
    if (!self->has_canvas || !ferry_extents_equal(size, self->canvas.size))
        self->has_canvas = ferry_canvas_resize(&self->canvas, size) &&
                           (!self->backend->resize || self->backend->resize(self));
    self->info.framebuffer = self->canvas.framebuffer;
    self->info.width = self->canvas.size.width;
    self->info.height = self->canvas.size.height;
    if (!self->has_canvas)
        return false;
    glBindFramebuffer(GL_FRAMEBUFFER, self->canvas.framebuffer);
    glViewport(0, 0, size.width, size.height);
    return true;
}

ferry_status ferry_display_begin(ferry_display *self, int width, int height) {
    return ferry_display_status(begin(self, (ferry_extent){width, height}));
}

static bool has_begun(const char *call, const ferry_display *self) {
    if (!self)
        return DISPLAY_FAIL(FERRY_ERROR_ARGUMENT, "%s was given NULL", call);
    return self->has_canvas ||
           DISPLAY_FAIL(FERRY_ERROR_STATE, "%s: call ferry_display_begin first", call);
}

ferry_status ferry_display_present(ferry_display *self, unsigned int flags) {
    return ferry_display_status(has_begun(__func__, self) && self->backend->present(self, flags));
}

static bool read_canvas(const ferry_canvas *canvas, void *rgba, size_t bytes) {
    const size_t needed = 4 * ferry_area(canvas->size);
    if (!rgba || bytes != needed)
        return DISPLAY_FAIL(
            FERRY_ERROR_ARGUMENT,
            "ferry_display_read: a canvas of %dx%d takes %zu bytes, and was given %zu",
            canvas->size.width, canvas->size.height, needed, rgba ? bytes : 0);
    return ferry_canvas_read_rgba(canvas, rgba);
}

ferry_status ferry_display_read(ferry_display *self, void *rgba, size_t bytes) {
    return ferry_display_status(has_begun(__func__, self) &&
                                read_canvas(&self->canvas, rgba, bytes));
}

// ---- For Ferry's own programs -------------------------------------------------------------------

bool ferry_display_begin_on_screen(ferry_display *self) {
    if (!begin(self, (ferry_extent){self->input.width, self->input.height}))
        return false;
    self->skips_canvas = self->backend == &ferry_window_backend;
    if (self->skips_canvas)
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return true;
}

ferry_canvas *ferry_display_canvas(ferry_display *self) {
    return &self->canvas;
}

void ferry_display_check(const ferry_display *self) {
    if (!ferry_display_is(self, FERRY_DISPLAY_WINDOW))
        return;
    ferry_loss_begin_wait();
    ferry_window_measure();
    ferry_loss_end_wait();
}

void ferry_display_watch_reads(ferry_display *self, void (*watcher)(void *user, bool ends),
                               void *user) {
    self->readback.watcher = watcher;
    self->readback.user = user;
}

double ferry_display_crossing_ms(const ferry_display *self) {
    return self->readback.crossing_ms;
}
