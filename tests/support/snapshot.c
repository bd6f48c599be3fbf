// Preloaded into any GLFW or freeglut program. After FERRY_TEST_FRAMES frames it closes the window,
// as a user would, and saves what the window shows if FERRY_TEST_PICTURE names a file.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <png.h>
#include <stdbool.h>
#include <stdlib.h>

#include "shadow.h"

static void save(int width, int height, const char *path) {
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

static bool is_last_frame(int width, int height) {
    static long frames;
    const char *last = getenv("FERRY_TEST_FRAMES"), *path = getenv("FERRY_TEST_PICTURE");
    if (!last || ++frames != strtol(last, NULL, 10))
        return false;
    if (path)
        save(width, height, path);
    return true;
}

void glfwSwapBuffers(GLFWwindow *window) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    if (is_last_frame(width, height))
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    REAL(glfwSwapBuffers)(window);
}

void glutSwapBuffers(void);
void glutLeaveMainLoop(void);

void glutSwapBuffers(void) {
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    if (is_last_frame(viewport[2], viewport[3]))
        REAL(glutLeaveMainLoop)();
    REAL(glutSwapBuffers)();
}
