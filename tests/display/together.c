// A window and a headless viewer at once, on a real GPU. Each has a thread and a GL context of its
// own. What libglvnd allows is settled once in a process, so each case is a process.
#include "display/suite.h"
#include "support/gpu.h"
#include "support/program.h"

static bool shows_grey(ferry_viewer *viewer, uint8_t level) {
    const uint8_t rgb[] = {level, level, level};
    const ferry_screenshot *shot = NULL;
    return ferry_viewer_show(viewer, &(ferry_image){rgb, 1, 1, 3}) == FERRY_OK &&
           ferry_viewer_screenshot(viewer, &shot) == FERRY_OK && shot->rgba[0] == level;
}

static int open_both(bool window_first) {
    ferry_viewer *viewers[2] = {NULL, NULL};
    bool works = true;
    for (int i = 0; i < 2 && works; i++) {
        const ferry_display_kind kind =
            window_first == (i == 0) ? FERRY_DISPLAY_WINDOW : FERRY_DISPLAY_HEADLESS;
        works = ferry_viewer_open(&(ferry_display_desc){"", 8, 8, kind}, &viewers[i]) == FERRY_OK;
    }
    for (int turn = 0; turn < 6 && works; turn++)
        works = shows_grey(viewers[turn % 2], (uint8_t)(10 + turn));
    if (!works)
        fputs(ferry_display_last_error(), stderr);
    ferry_viewer_close(viewers[0]);
    ferry_viewer_close(viewers[1]);
    return !works;
}

TEST(either_may_come_first_whichever_gl_has_the_window) {
    static const char *const vendors[] = {ON_NVIDIA, "__GLX_VENDOR_LIBRARY_NAME=mesa "};
    for (size_t i = 0; i < COUNT(vendors); i++)
        run_ok("export %s; display_together window && display_together headless", vendors[i]);
}

TEST(where_libglvnd_forbids_it_the_error_names_the_variable) {
    run_expecting(1, "__GLVND_DISALLOW_PATCHING=0 " ON_NVIDIA "display_together window");
    assert_contains(said(), "__GLVND_DISALLOW_PATCHING=1");
}

int main(int argc, char **argv) {
    if (argc > 1)
        return open_both(strcmp(argv[1], "window") == 0);
    egl_device_or_skip(gpu_or_skip());
    const struct CMUnitTest tests[] = {
        IN_FOLDER(either_may_come_first_whichever_gl_has_the_window),
        IN_FOLDER(where_libglvnd_forbids_it_the_error_names_the_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
