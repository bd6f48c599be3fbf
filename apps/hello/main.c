// ferry-hello: a whole program on the library alone. A kernel moves vertices and GL draws them.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <ferry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ripple.h"

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec3 p; out vec3 tint;\n"
    "void main() {\n"
    "    gl_Position = vec4(1.1 * (p.x - p.z), 1.5 * p.y - 0.7 * (p.x + p.z) + 0.2, 0,\n"
    "                       2.4 - 0.3 * (p.x + p.z));\n"
    "    tint = mix(vec3(0.1, 0.4, 0.9), vec3(1.0, 0.9, 0.6), clamp(0.3 + 6.0 * p.y, 0.0, 1.0));\n"
    "}\n";
static const char fragment_shader[] = "#version 330 core\n"
                                      "in vec3 tint; out vec4 colour;\n"
                                      "void main() { colour = vec4(tint, 1); }\n";

static const char usage[] =
    "Usage: ferry-hello [--frames N]\n"
    "A kernel ripples a sheet of points, and GL draws them.\n\n"
    "  --frames N          stop after N frames, which is 0 or more\n"
    "  --help              print this\n"
    "  --version           print the version\n\n"
    "FERRY_ROUTE and FERRY_DEVICE choose the route and the GPU. Esc quits.\n"
    "Exit status: 0 success, 1 a failure or a refused request, 2 a wrong flag or value.\n";

static void require(bool succeeded, const char *otherwise) {
    if (!succeeded) {
        fprintf(stderr, "ferry-hello: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(ferry_status status) {
    require(status == FERRY_OK, ferry_last_error());
}

static GLFWwindow *open_window(void) {
    require(glfwInit(), "there is no display. ferry-ocean runs without one");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(800, 800, "ferry-hello", NULL, NULL);
    require(window != NULL, "this display has no OpenGL 3.3. ferry-ocean runs without it");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

static void prepare_to_draw(void) {
    const GLuint program = glCreateProgram();
    const char *const sources[] = {vertex_shader, fragment_shader};
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glEnableVertexAttribArray(0);
    glPointSize(2);
    require(glGetError() == GL_NO_ERROR, "the shaders did not compile");
}

// The only question that a program has to ask: is this device memory or host memory?
static void compute(const ferry_frame *frame, float time) {
#if FERRY_WITH_CUDA
    if (frame->on_device) {
        const char *error = ripple_launch(frame->data, time, frame->stream);
        require(!error, error);
        return;
    }
#endif
    for (int i = 0; i < RIPPLE_VERTICES; i++)
        ((ripple_vertex *)frame->data)[i] = ripple_at(i, time);
}

static void draw(GLFWwindow *window, const ferry_view *view) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    const int side = width < height ? width : height;
    glViewport((width - side) / 2, (height - side) / 2, side, side);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindBuffer(GL_ARRAY_BUFFER, view->buffer); // every frame: each slot has its own buffer
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_POINTS, 0, RIPPLE_VERTICES);
    require(glGetError() == GL_NO_ERROR, "GL could not draw");
    glfwSwapBuffers(window);
}

// The N of "--frames N", or -1 for no limit.
static long frames_asked(int argc, char *const *argv) {
    if (argc == 1)
        return -1;
    char *end = NULL;
    const long frames = argc == 3 && !strcmp(argv[1], "--frames") ? strtol(argv[2], &end, 10) : -1;
    if (frames >= 0 && end != argv[2] && *end == '\0')
        return frames;
    if (!strcmp(argv[1], "--version"))
        exit(puts("ferry-hello " FERRY_VERSION) < 0);
    const bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h");
    fputs(usage, help ? stdout : stderr);
    exit(help ? 0 : 2);
}

int main(int argc, char **argv) {
    long frames_left = frames_asked(argc, argv);
    GLFWwindow *window = open_window();
    prepare_to_draw();

    ferry *interop = NULL;
    ferry_channel *vertices = NULL;
    const size_t bytes = RIPPLE_VERTICES * sizeof(ripple_vertex);
    check(ferry_open(&(ferry_desc){.get_proc_address = glfwGetProcAddress, .accept_cpu = true},
                     &interop));
    check(ferry_channel_create(interop, &(ferry_channel_desc){.bytes = bytes}, &vertices));
    const ferry_info *info = ferry_get_info(interop);
    fprintf(stderr, "ferry-hello: computing on %s, drawing on %s, by the %s route: %s\n",
            info->compute, info->display, info->route, info->why);

    while (frames_left-- != 0 && !glfwWindowShouldClose(window) &&
           !glfwGetKey(window, GLFW_KEY_ESCAPE)) {
        const ferry_frame *frame = NULL;
        const ferry_view *view = NULL;
        check(ferry_channel_begin(vertices, &frame));
        compute(frame, (float)glfwGetTime());
        check(ferry_channel_submit(vertices));
        check(ferry_channel_view(vertices, &view));
        draw(window, view);
        glfwPollEvents();
    }
    ferry_close(interop);
    glfwTerminate();
    return 0;
}
