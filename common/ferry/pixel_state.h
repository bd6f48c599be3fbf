// GL's state for pixels on their way between a buffer and a texture. Whatever the program has set,
// Ferry's rows are tightly packed and its values are unchanged.
#pragma once

#include "ferry/gl.h"

enum {
    FERRY_PACKING_SETTINGS = 7,
    FERRY_TRANSFER_SETTINGS = 9,
};

// What the program had.
typedef struct ferry_pixel_state {
    const struct ferry_pixel_direction *way;
    GLenum target;
    GLuint texture;
    GLint buffer;
    GLint packing[FERRY_PACKING_SETTINGS];
    GLfloat transfer[FERRY_TRANSFER_SETTINGS];
} ferry_pixel_state;

// Binds the texture and the buffer, which may be 0. With `pack`, the pixels leave the texture.
ferry_pixel_state ferry_pixel_state_set(const ferry_gl *gl, bool pack, GLenum target,
                                        GLuint texture, GLuint buffer);
void ferry_pixel_state_restore(const ferry_gl *gl, const ferry_pixel_state *saved);
