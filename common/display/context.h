// What the library does in any GL context. Programs use gl.h, which prints what fails here.
#pragma once

#include <GL/glew.h>

#include "display/error.h"

// A context is asked for as GL 4.3, which has compute shaders, and failing that as 3.3. Asking for
// 3.3 alone will not do: Mesa gives the newest that it has, but NVIDIA gives just what is asked.
enum {
    DISPLAY_GL_BEST_MAJOR = 4,
    DISPLAY_GL_LEAST_MAJOR = 3,
    DISPLAY_GL_MINOR = 3,
    DISPLAY_GL_MAX_PARTS = 5,
};

// Whether FERRY_GL_DEBUG asks for debug contexts.
bool ferry_context_wants_debug(void);

// Loads the current context's functions. From then on, under FERRY_GL_DEBUG, its faults go to the
// logger, which must outlive it.
bool ferry_context_start(const ferry_display_logger *logger);

// Whether GL has reported no error since the last check. `doing` ends "GL failed while ...".
bool ferry_context_check(const char *doing);

// One shader, whose source is its parts in order. A NULL ends them early.
typedef struct display_gl_stage {
    GLenum type;
    const char *parts[DISPLAY_GL_MAX_PARTS];
} display_gl_stage;

// Has GL compile and link a program of one or two stages. A driver may do so on threads of its own,
// so it pays to start several programs before finishing any.
GLuint ferry_context_start_link(const display_gl_stage *stages, int count);
// Waits for that. The error's later lines are the driver's log. The program is still the caller's.
bool ferry_context_finish_link(const char *name, GLuint program);
