#include "window.h"

#include <stdio.h>
#include <stdlib.h>

void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

void check_cuda(cudaError_t error, const char *call) {
    if (error != cudaSuccess)
        fail(call, cudaGetErrorString(error));
}

GLFWwindow *open_window(void) {
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(640, 640, "wave", NULL, NULL) : NULL;
    if (!window)
        fail("GLFW", "no window can be made");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

// With fixed-function GL, as many older programs draw.
void draw_points(GLFWwindow *window, GLuint buffer, int count) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glDrawArrays(GL_POINTS, 0, count);
    if (glGetError() != GL_NO_ERROR)
        fail("GL", "the points could not be drawn");
    glfwSwapBuffers(window);
    glfwPollEvents();
}
