// OpenGL for the demos, through GLEW.
#pragma once

#include <GL/glew.h>
#include <stdbool.h>

// Loads the current context's functions.
bool demo_gl_load(void);

// Whether GL has reported no error since the last check. `doing` ends "GL failed while ...".
bool demo_gl_check(const char *doing);

enum {
    DEMO_GL_MAX_PARTS = 5
};

// One shader, whose source is its parts in order. A NULL ends them early.
typedef struct demo_gl_stage {
    GLenum type;
    const char *parts[DEMO_GL_MAX_PARTS];
} demo_gl_stage;

// Compiles and links a program, or gives 0.
GLuint demo_gl_link(const char *name, const demo_gl_stage *stages, int count);
