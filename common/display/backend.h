// What each kind of display provides, behind ferry_display.h.
#pragma once

#include "display/canvas.h"
#include "display/poster.h"
#include "display/wakeup.h"

enum {
    FERRY_MOST_EVENTS = 256 // in one poll
};

// Where somebody sees the picture, and answers with keys and the mouse.
typedef struct ferry_screen {
    void (*poll)(ferry_display *self, bool changed, double seconds); // fills in `input`
    void (*wake)(ferry_display *self);
    void (*set_title)(ferry_display *self, const char *title, const char *status); // may be NULL
} ferry_screen;

typedef struct ferry_display_backend {
    ferry_gl_loader get_proc_address;    // of the context that draws
    bool (*resize)(ferry_display *self); // follows the canvas; may be NULL
    bool (*present)(ferry_display *self, unsigned flags);
    void (*close)(ferry_display *self);
    const ferry_screen *screen;
} ferry_display_backend;

extern const ferry_display_backend ferry_window_backend;   // the window's own GL draws
extern const ferry_display_backend ferry_headless_backend; // EGL draws, and nothing is shown
// The compute GPU draws through EGL, and a window shows a copy. Both of those must be open.
extern const ferry_display_backend ferry_readback_backend;

struct ferry_display {
    const ferry_display_backend *backend;
    ferry_display_info info;
    ferry_display_logger logger;
    ferry_canvas canvas;
    bool has_canvas;   // and the backend has followed it
    bool skips_canvas; // this frame is drawn on the window itself
    ferry_overlay overlay;
    ferry_wakeup wakeup; // for a headless display, which has nothing else to sleep on
    GLsync last_frame;   // and the end of its last frame, if GL may not have reached that

    ferry_input input;
    ferry_event events[FERRY_MOST_EVENTS];
    float pointer_x; // in the input's pixels
    float pointer_y;

    // The window, and the GL behind it.
    struct ferry_window_gl {
        char vendor[FERRY_NAME_SIZE];
        char renderer[FERRY_NAME_SIZE];
        char uuid[64];
        bool software;
        float pixels_in_unit;
    } window;
    ferry_message why_no_window;

    struct ferry_headless {
        void *display; // EGL's, or WGL's device context; NULL when closed
        void *context;
        bool is_borrowed; // the program had initialised that display
        struct ferry_headless *next;
    } headless;

    // Finished pictures, on their way out of the headless context to a window or a browser.
    struct ferry_readback {
        ferry *ferry;
        ferry_channel *pictures;
        ferry_poster *poster; // NULL unless the window's GL is software, and can be gone round
        ferry_extent last_size;
        GLuint texture;     // in the window's context, which frees it when it closes
        ferry_canvas copy;  // only its size and its framebuffer, around that texture
        double crossing_ms; // how long the last picture took to reach host memory
        // Optional. It is called before and after GL is asked to read the picture.
        void (*watcher)(void *user, bool ends);
        void *user;
    } readback;

    struct ferry_browser {
        struct ferry_server *server;
        bool has_told_of_encoder;
    } browser;
};

// Adds to the poll's events, with the pointer's place. Of several moves in a row, only the last is
// kept.
static inline void ferry_display_add_event(ferry_display *self, ferry_event event) {
    event.x = self->pointer_x;
    event.y = self->pointer_y;
    int *count = &self->input.event_count;
    if (*count > 0 && event.kind == FERRY_EVENT_MOVE && self->events[*count - 1].kind == event.kind)
        --*count;
    if (*count < FERRY_MOST_EVENTS)
        self->events[(*count)++] = event;
}
