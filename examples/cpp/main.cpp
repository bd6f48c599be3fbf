// Ferry in a C++ project: a kernel moves points, with owning handles and exceptions.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <ferry.h>

#include <iostream>
#include <stdexcept>

#include "swarm.h"

using Ferry = std::unique_ptr<ferry, decltype(&ferry_close)>;

static void require(bool succeeded, const char *otherwise) {
    if (!succeeded)
        throw std::runtime_error(otherwise);
}

static void check(ferry_status status) {
    require(status == FERRY_OK, ferry_last_error());
}

static Ferry open_ferry() {
    ferry_desc desc{};
    desc.get_proc_address = glfwGetProcAddress;
    desc.accept_cpu = true;
    desc.log = [](void *, ferry_message_id, const char *text) { std::cerr << text << '\n'; };
    ferry *opened = nullptr;
    check(ferry_open(&desc, &opened));
    return {opened, ferry_close};
}

static void attach(GLuint program, GLenum type, const char *source) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void prepare_to_draw() {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, R"(#version 330 core
        layout(location = 0) in vec3 p;
        out vec3 tint;
        void main() {
            gl_Position = vec4(p.x / 22, p.z / 25 - 1, 0, 1);
            float pulse = pow(fract(gl_VertexID / 700.0), 6.0);
            tint = mix(vec3(0.05, 0.12, 0.3), vec3(1, 0.6, 0.25), pulse);
        })");
    attach(program, GL_FRAGMENT_SHADER, R"(#version 330 core
        in vec3 tint;
        out vec4 colour;
        void main() { colour = vec4(tint, 1); })");
    glLinkProgram(program);
    glUseProgram(program);
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glEnableVertexAttribArray(0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    require(glGetError() == GL_NO_ERROR, "the shaders did not compile");
}

static void draw(GLFWwindow *window, const ferry_view &view) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindBuffer(GL_ARRAY_BUFFER, view.buffer);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glDrawArrays(GL_POINTS, 0, Swarm::count);
    require(glGetError() == GL_NO_ERROR, "GL could not draw");
    glfwSwapBuffers(window);
}

// Ferry closes at the end of this, while its GL context is still there, and frees its channel.
static void animate(GLFWwindow *window) {
    const Ferry interop = open_ferry();
    const ferry_info &info = *ferry_get_info(interop.get());
    Swarm swarm(info.on_device);
    ferry_channel_desc shape{};
    shape.bytes = Swarm::count * sizeof(Point);
    ferry_channel *points = nullptr;
    check(ferry_channel_create(interop.get(), &shape, &points));
    std::cerr << "lorenz: " << info.compute << ", by the " << info.route << " route: " << info.why
              << '\n';

    while (glfwWindowShouldClose(window) == GLFW_FALSE) {
        const ferry_frame *frame = nullptr;
        const ferry_view *view = nullptr;
        check(ferry_channel_begin(points, &frame));
        swarm.step(*frame);
        check(ferry_channel_submit(points));
        check(ferry_channel_view(points, &view));
        draw(window, *view);
        glfwPollEvents();
    }
}

int main() try {
    require(glfwInit() == GLFW_TRUE, "there is no display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(760, 760, "lorenz", nullptr, nullptr);
    require(window != nullptr, "this display has no OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    prepare_to_draw();
    animate(window);
    glfwTerminate();
    return 0;
} catch (const std::exception &error) {
    std::cerr << "lorenz: " << error.what() << '\n';
    return 1;
}
