// window_vendor NAME: exits 0 if that vendor's GL draws a window here, and as "skipped" if not.
// It uses none of Ferry's code.
#include <GLFW/glfw3.h>

#include "support/test.h"

int main(int argc, char **argv) {
    GLFWwindow *window = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        window = glfwCreateWindow(64, 64, "window_vendor", NULL, NULL);
    }
    const char *vendor = NULL;
    if (window) {
        glfwMakeContextCurrent(window);
        vendor = (const char *)glGetString(GL_VENDOR);
    }
    const bool found = argc > 1 && vendor && strstr(vendor, argv[1]);
    glfwTerminate();
    return found ? 0 : TEST_SKIPPED;
}
