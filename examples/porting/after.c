// before.c on Ferry, which works whoever draws the window.
#include "wave.h"
#include "window.h"

#include <ferry.h>

static void check(ferry_status status) {
    if (status != FERRY_OK)
        fail("Ferry", ferry_last_error());
}

int main(void) {
    GLFWwindow *window = open_window();

    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, WAVE_BYTES, NULL, GL_DYNAMIC_DRAW);
    ferry *interop = NULL;
    ferry_channel *points = NULL;
    ferry_desc desc = {0};
    desc.get_proc_address = glfwGetProcAddress;
    check(ferry_open(&desc, &interop));
    ferry_channel_desc shape = {0};
    shape.object = buffer;
    check(ferry_channel_create(interop, &shape, &points));

    for (int step = 0; !glfwWindowShouldClose(window); step++) {
        const ferry_frame *frame = NULL;
        const ferry_view *view = NULL;
        check(ferry_channel_begin(points, &frame));
        CHECK_CUDA(wave_launch, frame->data, step, frame->stream);
        check(ferry_channel_submit(points));
        check(ferry_channel_view(points, &view));
        draw_points(window, buffer, WAVE_POINTS);
    }

    ferry_close(interop);
    glDeleteBuffers(1, &buffer);
    glfwTerminate();
    return 0;
}
