// For a test that makes a GL error on purpose.
#pragma once

#include <GL/gl.h>

// Leaves an error for glGetError, and keeps it from the debug context, which would fail the test.
static inline void raise_gl_error(void) {
    glDisable(GL_DEBUG_OUTPUT);
    glEnable(GL_NONE);
    glEnable(GL_DEBUG_OUTPUT);
}
