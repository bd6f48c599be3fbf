// Carries finished pictures from the context that draws them to a window on another GL.
//
//     the compute GPU   | draw n | read n | draw n+1 | read n+1 |
//     the window        |   show n-1      |   show n            |
//
// The reading is a backward channel to host memory. Between calls the drawing context is current.
#pragma once

#include <ferry.h>

#include "demo/display/canvas.h"
#include "demo/display/headless.h"
#include "demo/display/window.h"

// Starts zeroed.
typedef struct demo_relay {
    const demo_headless *source;
    demo_window *window;

    // In the source's context.
    ferry *ferry;
    ferry_channel *pictures;
    double crossing_ms; // how long the last call waited for a picture to reach host memory

    // In the window's, which frees them when it closes.
    GLuint texture;
    demo_canvas copy; // only its size and its framebuffer, around the texture
} demo_relay;

bool demo_relay_open(demo_relay *relay, const demo_headless *source, demo_window *window,
                     demo_extent size);
void demo_relay_close(demo_relay *relay);

// Sends the canvas on its way, and shows the picture before it or, with `newest`, that one.
bool demo_relay_show(demo_relay *relay, const demo_canvas *canvas, demo_extent window, bool newest);

// Makes the window's context current, and then the drawing one again.
bool demo_relay_enter_window(const demo_relay *relay);
bool demo_relay_leave_window(const demo_relay *relay);
