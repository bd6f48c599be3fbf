// The framebuffer that a program draws into. It is the same with a window or without, and reading
// it back does not depend on what covers the window. ferry_display_last_error explains a failure.
#pragma once

#include "base/extent.h"
#include "display/context.h"

typedef struct ferry_canvas {
    int samples; // to a pixel, or 0. With several it can only be copied to another canvas
    ferry_extent size;
    GLuint framebuffer;
    GLuint texture; // the colours, unless there are several samples
    GLuint samples_of_colour;
    GLuint depth;
    uint8_t *rgb; // made on the first read at each size
} ferry_canvas;

// Takes a zeroed canvas at first. Does nothing if the size is unchanged.
bool ferry_canvas_resize(ferry_canvas *canvas, ferry_extent size);
void ferry_canvas_destroy(ferry_canvas *canvas);

// Copies the canvas to the window's framebuffer, with black bars where their shapes differ.
void ferry_canvas_show(const ferry_canvas *canvas, ferry_extent window);

// glReadPixels of all of it, in bytes.
void ferry_canvas_read_pixels(const ferry_canvas *canvas, GLenum format, void *to);

// Allocates now what the first read would.
bool ferry_canvas_prepare_to_read(ferry_canvas *canvas);

// The picture lasts until the next read or resize.
bool ferry_canvas_read(ferry_canvas *canvas, ferry_picture *picture);

// Fills `rgba`, top row first.
bool ferry_canvas_read_rgba(const ferry_canvas *canvas, uint8_t *rgba);
