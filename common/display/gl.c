#include "display/gl.h"

#include <stdio.h>

#include "base/say.h"

static bool broke_rules;

// Drivers also send notes and advice on speed, NVIDIA's in great numbers.
static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *message, const void *user) {
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR)
        return;
    ferry_say("GL reports %s: %s", type == GL_DEBUG_TYPE_ERROR ? "an error" : "undefined behaviour",
              message);
    broke_rules = true;
}

// At exit, so that the run's files are saved, and a fault in its clean-up counts too.
static void fail_if_rules_were_broken(void) {
    if (!broke_rules)
        return;
    fflush(NULL);
    _Exit(EXIT_FAILURE);
}

static bool watch_messages(void) {
    if (!GLEW_KHR_debug)
        return FERRY_FAIL("FERRY_GL_DEBUG needs GL_KHR_debug, which this GL lacks; unset it");
    // A debugger that stops in on_message then shows the call that was wrong.
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, NULL);
    // Messages of low severity are off at first.
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR, GL_DONT_CARE, 0, NULL,
                          GL_TRUE);
    static bool registered;
    registered = registered || atexit(fail_if_rules_were_broken) == 0;
    return registered || FERRY_FAIL("out of memory");
}

bool display_gl_load(void) {
    // GLEW loads GL's functions first and GLX's second, and an EGL or Wayland context has no GLX.
    // Not glewExperimental, which takes a function that loads for an extension that works.
    const GLenum result = glewInit();
    if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY)
        return FERRY_FAIL("GLEW did not load OpenGL: %s", (const char *)glewGetErrorString(result));
    return (!display_gl_wants_debug() || watch_messages()) &&
           display_gl_check("loading its functions");
}

bool display_gl_check(const char *doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return FERRY_FAIL("GL ran out of memory while %s; choose a smaller --size or --window",
                          doing);
    return error == GL_NO_ERROR ||
           FERRY_FAIL("GL failed while %s, with error 0x%04x", doing, error);
}

// Whether a shader has compiled, or a program has linked. If not, it prints the driver's log.
static bool is_built(GLuint object, GLenum status, const char *name) {
    const bool is_program = status == GL_LINK_STATUS;
    GLint built = GL_FALSE;
    (is_program ? glGetProgramiv : glGetShaderiv)(object, status, &built);
    if (built)
        return true;
    char log[4096] = "", *rest = NULL;
    (is_program ? glGetProgramInfoLog : glGetShaderInfoLog)(object, sizeof log, NULL, log);
    ferry_say("the %s shader did not %s on %s", name, is_program ? "link" : "compile",
              (const char *)glGetString(GL_RENDERER));
    for (const char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        ferry_say("  %s", line);
    return false;
}

static bool attach(GLuint program, const char *name, const display_gl_stage *stage) {
    GLsizei parts = 0;
    while (parts < DISPLAY_GL_MAX_PARTS && stage->parts[parts])
        parts++;
    const GLuint shader = glCreateShader(stage->type);
    glShaderSource(shader, parts, stage->parts, NULL);
    glCompileShader(shader);
    const bool compiled = is_built(shader, GL_COMPILE_STATUS, name);
    glAttachShader(program, shader);
    glDeleteShader(shader); // it lasts as long as the program
    return compiled;
}

GLuint display_gl_link(const char *name, const display_gl_stage *stages, int count) {
    const GLuint program = glCreateProgram();
    int attached = 0;
    while (attached < count && attach(program, name, &stages[attached]))
        attached++;
    if (attached == count)
        glLinkProgram(program);
    if (attached == count && is_built(program, GL_LINK_STATUS, name))
        return program;
    glDeleteProgram(program);
    return 0;
}
