// The framebuffer that a demo draws into. It is the same with a window or without, and reading
// it back does not depend on what covers the window.
#pragma once

#include "demo/display/gl.h"
#include "demo/files/formats.h"

typedef struct demo_canvas {
    int samples; // to a pixel, or 0. With several it can only be copied to another canvas
    demo_extent size;
    GLuint framebuffer;
    GLuint colour;
    GLuint depth;
    uint8_t *rgb; // made on the first read at each size
} demo_canvas;

// Takes a zeroed canvas at first. Does nothing if the size is unchanged.
bool demo_canvas_resize(demo_canvas *canvas, demo_extent size);
void demo_canvas_destroy(demo_canvas *canvas);

void demo_canvas_bind(const demo_canvas *canvas);

// Copies the canvas to the window's framebuffer, with black bars where their shapes differ.
void demo_canvas_show(const demo_canvas *canvas, demo_extent window);

// Allocates now what the first read would.
bool demo_canvas_prepare_to_read(demo_canvas *canvas);

// The picture lasts until the next read or resize.
bool demo_canvas_read(demo_canvas *canvas, demo_picture *picture);
