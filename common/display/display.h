// What Ferry's own programs need of a display, besides ferry_display.h.
#pragma once

#include "display/canvas.h"
#include "display/gl.h"

// ferry_display_open, but never for a browser, so that a program need not link the server. AUTO is
// a window or else headless, and then sets `why_no_window`.
ferry_status ferry_display_open_local(const ferry_display_desc *desc, ferry_display **opened);

// As a descriptor's `compute`, this keeps a headless display off NVIDIA's GPUs.
extern const ferry_desc ferry_display_on_mesa;

// The CUDA GPU that ferry_open would compute on, or -1. It needs no GL context.
int ferry_display_plan_device(ferry_desc compute);

// These three accept NULL.
static inline bool ferry_display_is(const ferry_display *self, ferry_display_kind kind) {
    return self && ferry_display_get_info(self)->kind == kind;
}

static inline bool ferry_display_is_watched(const ferry_display *self) {
    return self && !ferry_display_is(self, FERRY_DISPLAY_HEADLESS);
}

static inline bool ferry_display_reads_back(const ferry_display *self) {
    return self && ferry_display_get_info(self)->copies_to_window;
}

static inline bool ferry_display_succeeded(ferry_status status) {
    return status == FERRY_OK || display_complain();
}

// ferry_display_begin at the screen's size, for a picture that is only to be presented. A window's
// own GL then draws it on the window itself, which spares the copy from the canvas.
bool ferry_display_begin_on_screen(ferry_display *self);

ferry_canvas *ferry_display_canvas(ferry_display *self);

// Asks the server, and returns only if the window is still there. Accepts NULL.
void ferry_display_check(const ferry_display *self);

// Has `watcher` called before and after GL is asked to read a picture for a window or a browser.
void ferry_display_watch_reads(ferry_display *self, void (*watcher)(void *user, bool ends),
                               void *user);
// How long the last picture took to reach host memory, on its way to a window; else 0.
double ferry_display_crossing_ms(const ferry_display *self);
