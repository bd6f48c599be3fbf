// A window on Wayland, on a screen with a scale of 2.
// FERRY_TEST_WAYLAND_GLFW may name a folder with a Wayland build of GLFW, to use for this test.
#include "support/program.h"

#define WITH_GLFW "LD_LIBRARY_PATH=$FERRY_TEST_WAYLAND_GLFW:$LD_LIBRARY_PATH "

static bool glfw_has_wayland;

TEST(both_programs_open_a_window) {
    run_ok(WITH_GLFW
           "ferry-ocean --quality low --size 64 --window 90x50 --frames 3 --screenshot a.png");
    glfw_has_wayland = !strstr(said(), "X11: The DISPLAY environment variable is missing");
    if (!glfw_has_wayland)
        skip();
    assert_null(strstr(said(), "headless"));
    assert_int_equal(read_png("a.png").width, 90);
    run_ok(WITH_GLFW "ferry-hello --frames 3");
}

TEST(an_interactive_picture_has_the_screens_own_pixels) {
    if (!glfw_has_wayland)
        skip();
    // Wayland's protocol log shows when the window has drawn at the new scale.
    run_ok(WITH_GLFW "WAYLAND_DEBUG=1 card --window 90x50 --screenshot a.png 2>log &"
                     "await \"grep -qs 'create_buffer.* 180, 100' log\"; kill $!; wait $!");
    assert_int_equal(read_png("a.png").width, 180);
    assert_int_equal(read_png("a.png").height, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(both_programs_open_a_window),
        IN_FOLDER(an_interactive_picture_has_the_screens_own_pixels),
    };
    if (cmocka_run_group_tests(tests, NULL, NULL) != 0)
        return 1;
    return glfw_has_wayland ? 0 : TEST_SKIPPED;
}
