// Preloaded into any GLFW program. After FERRY_TEST_FRAMES frames it closes the window, as a user
// would, and saves what the window shows if FERRY_TEST_PICTURE names a file.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static void save(GLFWwindow *window, const char *path) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    void *rgb = malloc((size_t)3 * image.width * image.height);
    if (!rgb)
        abort();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, rgb);
    if (glGetError() != GL_NO_ERROR ||
        !png_image_write_to_file(&image, path, 0, rgb, -3 * width, NULL))
        abort();
    free(rgb);
}

void glfwSwapBuffers(GLFWwindow *window) {
    static long frames;
    const char *last = getenv("FERRY_TEST_FRAMES"), *path = getenv("FERRY_TEST_PICTURE");
    if (last && ++frames == strtol(last, NULL, 10)) {
        if (path)
            save(window, path);
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    }
    void (*swap)(GLFWwindow *) = NULL;
    const void *address = dlsym(RTLD_NEXT, "glfwSwapBuffers");
    memcpy(&swap, &address, sizeof address);
    swap(window);
}
