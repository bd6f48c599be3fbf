#include "demo/display/gl.h"

#include <string.h>

#include "demo/say.h"

bool demo_gl_load(void) {
    // GLEW loads GL's functions first and GLX's second, and an EGL or Wayland context has no GLX.
    // Not glewExperimental, which takes a function that loads for an extension that works.
    const GLenum result = glewInit();
    if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY)
        return DEMO_FAIL("GLEW did not load OpenGL: %s", (const char *)glewGetErrorString(result));
    return demo_gl_check("loading its functions");
}

bool demo_gl_check(const char *doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return DEMO_FAIL("GL ran out of memory while %s; choose a smaller --size or --window",
                         doing);
    return error == GL_NO_ERROR || DEMO_FAIL("GL failed while %s, with error 0x%04x", doing, error);
}

static void say_log(const char *name, const char *failure, char *log) {
    demo_say("the %s shader did not %s on %s", name, failure,
             (const char *)glGetString(GL_RENDERER));
    char *rest = NULL;
    for (const char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        demo_say("  %s", line);
}

static bool attach(GLuint program, const char *name, const demo_gl_stage *stage) {
    GLsizei parts = 0;
    while (parts < DEMO_GL_MAX_PARTS && stage->parts[parts])
        parts++;
    const GLuint shader = glCreateShader(stage->type);
    glShaderSource(shader, parts, stage->parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[4096] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        say_log(name, "compile", log);
    }
    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, const char *name) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[4096] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        say_log(name, "link", log);
    }
    return linked;
}

GLuint demo_gl_link(const char *name, const demo_gl_stage *stages, int count) {
    const GLuint program = glCreateProgram();
    int attached = 0;
    while (attached < count && attach(program, name, &stages[attached]))
        attached++;
    if (attached == count && link_program(program, name))
        return program;
    glDeleteProgram(program);
    return 0;
}
