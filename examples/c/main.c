// Ferry in a C project: a kernel paints an image, which follows the size of the window.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <ferry.h>
#include <stdio.h>
#include <stdlib.h>

#include "rings.h"

static void require(bool succeeded, const char *otherwise) {
    if (!succeeded) {
        fprintf(stderr, "rings: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(ferry_status status) {
    require(status == FERRY_OK, ferry_last_error());
}

static void paint(ferry_channel *image, rings_picture picture) {
    const ferry_frame *frame = NULL;
    check(ferry_channel_resize_image(image, picture.width, picture.height));
    check(ferry_channel_begin(image, &frame));
    picture.pixels = frame->data;
    if (frame->on_device) {
        const char *error = rings_launch(picture, frame->stream);
        require(!error, error);
    } else {
        for (int i = 0; i < picture.width * picture.height; i++)
            rings_paint(picture, i % picture.width, i / picture.width);
    }
    check(ferry_channel_submit(image));
}

static void show(ferry_channel *image, int width, int height) {
    const ferry_view *view = NULL;
    check(ferry_channel_view(image, &view));
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, view->texture, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    require(glGetError() == GL_NO_ERROR, "GL could not show the image");
}

int main(void) {
    rings_picture picture = {.width = 960, .height = 540};
    require(glfwInit(), "there is no display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(picture.width, picture.height, "rings", NULL, NULL);
    require(window != NULL, "this display has no OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);

    const ferry_desc desc = {.get_proc_address = glfwGetProcAddress, .accept_cpu = true};
    const ferry_channel_desc shape = {
        .format = FERRY_FORMAT_RGBA8, .width = picture.width, .height = picture.height};
    ferry *interop = NULL;
    ferry_channel *image = NULL;
    check(ferry_open(&desc, &interop));
    check(ferry_channel_create(interop, &shape, &image));
    const ferry_info *info = ferry_get_info(interop);
    fprintf(stderr, "rings: %s, by the %s route: %s\n", info->compute, info->route, info->why);

    while (!glfwWindowShouldClose(window)) {
        glfwGetFramebufferSize(window, &picture.width, &picture.height);
        if (picture.width > 0 && picture.height > 0) {
            paint(image, picture);
            show(image, picture.width, picture.height);
        }
        picture.time += 1.0F / 60;
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    ferry_close(interop);
    glfwTerminate();
    return EXIT_SUCCESS;
}
