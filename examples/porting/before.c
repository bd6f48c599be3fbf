// Ordinary interop, which assumes that NVIDIA's driver draws the window, on CUDA device 0.
#include "wave.h"
#include "window.h"

#include <cuda_gl_interop.h>

int main(void) {
    GLFWwindow *window = open_window();

    GLuint buffer = 0;
    cudaGraphicsResource_t resource = NULL;
    CHECK_CUDA(cudaSetDevice, 0);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, WAVE_BYTES, NULL, GL_DYNAMIC_DRAW);
    CHECK_CUDA(cudaGraphicsGLRegisterBuffer, &resource, buffer, cudaGraphicsRegisterFlagsNone);

    for (int step = 0; !glfwWindowShouldClose(window); step++) {
        void *points = NULL;
        size_t bytes = 0;
        CHECK_CUDA(cudaGraphicsMapResources, 1, &resource, NULL);
        CHECK_CUDA(cudaGraphicsResourceGetMappedPointer, &points, &bytes, resource);
        CHECK_CUDA(wave_launch, points, step, NULL);
        CHECK_CUDA(cudaGraphicsUnmapResources, 1, &resource, NULL);
        draw_points(window, buffer, WAVE_POINTS);
    }

    CHECK_CUDA(cudaGraphicsUnregisterResource, resource);
    glDeleteBuffers(1, &buffer);
    glfwTerminate();
    return 0;
}
