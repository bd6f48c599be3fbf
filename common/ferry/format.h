// The formats of pixels, and how an image is laid out in a frame.
#pragma once

#include "ferry/gl.h"

enum {
    FERRY_MAX_LEVELS = 18
};

typedef struct ferry_pixel {
    const char *name; // GL's, less the "GL_"
    GLenum internal;
    GLenum components;
    GLenum type;
    int channels;
    int bits; // in each channel
    bool integer;
} ferry_pixel;

// NULL for FERRY_FORMAT_BUFFER, and for a number that is no format.
const ferry_pixel *ferry_pixel_of(ferry_format format);

// Finds the format for one of GL's internal formats, and the `components` by which GL takes it.
// Errors: REFUSED, with the name of the nearest format that works.
ferry_status ferry_format_from_gl(GLenum internal, ferry_format *format, GLenum *components);

typedef struct ferry_level {
    int width;
    int height;
    int slices; // its layers, faces or depth; at least 1
    size_t row_bytes;
    size_t offset; // in the frame
    size_t bytes;
} ferry_level;

// The descriptor must have a format.
ferry_level ferry_level_of(const ferry_channel_desc *image, int level);
// How many levels there are, down to one of a single pixel.
int ferry_most_levels(const ferry_channel_desc *image);

// Where a row goes when each slice is turned upside down. Rows count through all the slices.
static inline size_t ferry_flipped(size_t row, size_t height) {
    return row - row % height + (height - 1 - row % height);
}
