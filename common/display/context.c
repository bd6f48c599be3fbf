#include "display/context.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

bool ferry_context_wants_debug(void) {
    const char *value = getenv("FERRY_GL_DEBUG");
    return value && *value && strcmp(value, "0") != 0;
}

// Drivers also send notes and advice on speed, NVIDIA's in great numbers.
static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *message, const void *logger) {
    (void)source, (void)id, (void)severity, (void)length;
    if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR)
        return;
    const char *what = type == GL_DEBUG_TYPE_ERROR ? "an error" : "undefined behaviour";
    ferry_display_tell(logger, FERRY_DISPLAY_MESSAGE_GL_FAULT,
                       ferry_sprintf("GL reports %s: %s", what, message).text);
}

static bool watch_messages(const ferry_display_logger *logger) {
    if (!GLEW_KHR_debug)
        return DISPLAY_FAIL(FERRY_ERROR_REFUSED,
                            "FERRY_GL_DEBUG needs GL_KHR_debug, which this GL lacks; unset it");
    // A debugger that stops in on_message then shows the call that was wrong.
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, logger);
    // Messages of low severity are off at first.
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR, GL_DONT_CARE, 0, NULL,
                          GL_TRUE);
    return true;
}

static bool load_functions(const ferry_display_logger *logger) {
    // GLEW loads GL's functions first and GLX's second, and an EGL or Wayland context has no GLX.
    // Not glewExperimental, which takes a function that loads for an extension that works.
    const GLenum result = glewInit();
    if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY)
        return DISPLAY_FAIL(FERRY_ERROR_GL, "GLEW did not load OpenGL: %s",
                            (const char *)glewGetErrorString(result));
    return !ferry_context_wants_debug() || watch_messages(logger);
}

// GLEW's tables are process-wide. The addresses in them are libglvnd's, the same for any context.
bool ferry_context_start(const ferry_display_logger *logger) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const bool loaded = load_functions(logger);
    pthread_mutex_unlock(&lock);
    return loaded && ferry_context_check("loading its functions");
}

bool ferry_context_check(const char *doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return DISPLAY_FAIL(FERRY_ERROR_MEMORY, "GL ran out of memory while %s", doing);
    return error == GL_NO_ERROR ||
           DISPLAY_FAIL(FERRY_ERROR_GL, "GL failed while %s, with error 0x%04x", doing, error);
}

// Whether a shader has compiled, or a program has linked.
static bool is_built(GLuint object, GLenum status, const char *name) {
    const bool is_program = status == GL_LINK_STATUS;
    GLint built = GL_FALSE;
    (is_program ? glGetProgramiv : glGetShaderiv)(object, status, &built);
    if (built)
        return true;
    char log[FERRY_MESSAGE_SIZE] = "";
    (is_program ? glGetProgramInfoLog : glGetShaderInfoLog)(object, sizeof log, NULL, log);
    return DISPLAY_FAIL(FERRY_ERROR_GL, "the %s shader did not %s on %s\n%s", name,
                        is_program ? "link" : "compile", (const char *)glGetString(GL_RENDERER),
                        log);
}

static void attach(GLuint program, const display_gl_stage *stage) {
    GLsizei parts = 0;
    while (parts < DISPLAY_GL_MAX_PARTS && stage->parts[parts])
        parts++;
    const GLuint shader = glCreateShader(stage->type);
    glShaderSource(shader, parts, stage->parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); // it lasts as long as the program
}

GLuint ferry_context_start_link(const display_gl_stage *stages, int count) {
    const GLuint program = glCreateProgram();
    for (int i = 0; i < count; i++)
        attach(program, &stages[i]);
    glLinkProgram(program);
    return program;
}

bool ferry_context_finish_link(const char *name, GLuint program) {
    GLuint shaders[2];
    GLsizei count = 0;
    glGetAttachedShaders(program, FERRY_COUNT(shaders), &count, shaders);
    for (int i = 0; i < count; i++)
        if (!is_built(shaders[i], GL_COMPILE_STATUS, name))
            return false;
    return is_built(program, GL_LINK_STATUS, name);
}
