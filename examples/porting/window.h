// The window and the drawing, which the port leaves as they are.
#pragma once

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>
#include <cuda_runtime_api.h>

// Prints both, and exits.
void fail(const char *what, const char *why);

void check_cuda(cudaError_t error, const char *call);
#define CHECK_CUDA(function, ...) check_cuda(function(__VA_ARGS__), #function)

// Makes its context current.
GLFWwindow *open_window(void);

void draw_points(GLFWwindow *window, GLuint buffer, int count);
