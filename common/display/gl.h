// OpenGL for the demos, through GLEW.
#pragma once

#include <GL/glew.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// A context is asked for as GL 4.3, which has compute shaders, and failing that as 3.3. Asking for
// 3.3 alone will not do: Mesa gives the newest that it has, but NVIDIA gives just what is asked.
enum {
    DISPLAY_GL_BEST_MAJOR = 4,
    DISPLAY_GL_LEAST_MAJOR = 3,
    DISPLAY_GL_MINOR = 3,
};

// Whether FERRY_GL_DEBUG asks for debug contexts.
static inline bool display_gl_wants_debug(void) {
    const char *value = getenv("FERRY_GL_DEBUG");
    return value && *value && strcmp(value, "0") != 0;
}

// Loads the current context's functions. From then on, under FERRY_GL_DEBUG, each error or
// undefined behaviour that the context reports is printed, and makes the program's exit status 1.
bool display_gl_load(void);

// Whether GL has reported no error since the last check. `doing` ends "GL failed while ...".
bool display_gl_check(const char *doing);

enum {
    DISPLAY_GL_MAX_PARTS = 5
};

// One shader, whose source is its parts in order. A NULL ends them early.
typedef struct display_gl_stage {
    GLenum type;
    const char *parts[DISPLAY_GL_MAX_PARTS];
} display_gl_stage;

// Compiles and links a program, or gives 0.
GLuint display_gl_link(const char *name, const display_gl_stage *stages, int count);
