// Where a picture is drawn and seen. A program opens a display, gives its loader to ferry_open,
// draws on its canvas and presents that. Each kind of display is one table: see backend.h.
#pragma once

#include "display/backend.h"
#include "display/loss.h"

// Who draws for a window, in the order of --draw's choices.
typedef enum ferry_draw {
    FERRY_DRAW_AUTO, // the compute GPU if the window's GL is software and no route was named
    FERRY_DRAW_DISPLAY,
    FERRY_DRAW_COMPUTE,
    FERRY_DRAW_NONE, // the program opens no display
} ferry_draw;

typedef enum ferry_display_want {
    FERRY_WANT_ANY,      // a window, or else as the next
    FERRY_WANT_HEADLESS, // on the compute GPU, or else on Mesa
    FERRY_WANT_MESA,     // headless, and never on an NVIDIA GPU
    FERRY_WANT_WINDOW,   // or nothing: it fails in silence, and leaves `why_no_window`
} ferry_display_want;

typedef struct ferry_display_desc {
    const char *title;
    ferry_extent size;
    ferry_display_want want;
    ferry_draw draw;
    ferry_desc compute; // what the program will ask of ferry_open, which settles the compute GPU

    // Optional. It is called if the window is lost, as loss.h describes.
    ferry_rescue *rescue;
    void *user;
} ferry_display_desc;

// Leaves the context that draws current, with GL's functions loaded. A window starts hidden.
// Follow it with ferry_display_close either way.
bool ferry_display_open(ferry_display *self, const ferry_display_desc *desc);
void ferry_display_close(ferry_display *self);

// The CUDA GPU that ferry_open would compute on, or -1. It needs no GL context.
int ferry_display_plan_device(ferry_desc compute);

// These three accept NULL.
static inline bool ferry_display_is_watched(const ferry_display *self) {
    return self && self->backend->screen;
}

static inline bool ferry_display_reads_back(const ferry_display *self) {
    return self && self->backend == &ferry_readback_backend;
}

// What the user has done since the last call. With `idle`, it sleeps until something happens, or
// for a tenth of a second.
ferry_input ferry_display_poll(const ferry_display *self, bool idle);

// Gives the canvas its size, at first or anew.
bool ferry_display_resize(ferry_display *self, ferry_extent size);
// Shows the canvas. With `newest`, the window may not be left a frame behind.
bool ferry_display_present(ferry_display *self, bool newest);

// Asks the server, and returns only if the window is still there. Accepts NULL.
void ferry_display_check(const ferry_display *self);
