// From the descriptor that a program gives to one that is checked and complete.
#pragma once

#include "ferry/gl.h"

typedef struct ferry_description {
    ferry_channel_desc desc; // with every default filled in. A buffer's target is 0
    size_t bytes;            // in a frame
    GLenum components;       // by which GL takes and gives an image's pixels
} ferry_description;

// Errors: ARGUMENT, REFUSED.
ferry_status ferry_describe(const ferry_gl *gl, const ferry_channel_desc *asked,
                            ferry_description *described);
