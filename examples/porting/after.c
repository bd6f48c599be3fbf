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

    ferry *link = NULL;
    ferry_channel *points = NULL;
    check(ferry_open(&(ferry_desc){.get_proc_address = glfwGetProcAddress}, &link));
    check(ferry_channel_create(link, &(ferry_channel_desc){.bytes = WAVE_BYTES}, &points));

    for (int step = 0; !glfwWindowShouldClose(window); step++) {
        const ferry_frame *frame = NULL;
        const ferry_view *view = NULL;
        check(ferry_channel_begin(points, &frame));
        CHECK_CUDA(wave_launch, frame->data, step, frame->stream);
        check(ferry_channel_submit(points));
        check(ferry_channel_view(points, &view));
        draw_points(window, view->buffer, WAVE_POINTS);
    }

    ferry_close(link);
    glfwTerminate();
    return 0;
}
