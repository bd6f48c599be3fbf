// Preloaded, it saves the first two pictures that a window shows, as 1.rgb and 2.rgb. They are bare
// pixels, bottom row first, in rows of a multiple of four bytes.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void save(GLFWwindow *window, const char *path) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    const size_t bytes = (size_t)((3 * width + 3) / 4 * 4) * (size_t)height;
    void *pixels = calloc(bytes, 1);
    FILE *file = fopen(path, "wb");
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    if (!file || fwrite(pixels, bytes, 1, file) != 1 || fclose(file) != 0)
        abort();
    free(pixels);
}

void glfwSwapBuffers(GLFWwindow *window) {
    static int swaps;
    if (++swaps <= 2)
        save(window, swaps == 1 ? "1.rgb" : "2.rgb");
    void (*real)(GLFWwindow *) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "glfwSwapBuffers");
    real(window);
}
