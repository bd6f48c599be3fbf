// A window on Wayland, on a screen with a scale of 2.
// FERRY_TEST_WAYLAND_GLFW may name a folder with a Wayland build of GLFW, to use for this test.
#include <stdlib.h>

#include "demo/lost.h"
#include "support/program.h"

#define WITH_GLFW "LD_LIBRARY_PATH=$FERRY_TEST_WAYLAND_GLFW:$LD_LIBRARY_PATH "

// Starts a compositor for one command, as $server.
#define OWN_WESTON                                                                                 \
    "export WAYLAND_DISPLAY=own-$$;"                                                               \
    "weston --backend=headless-backend.so --socket=$WAYLAND_DISPLAY --no-config "                  \
    " >../weston.log 2>&1 & server=$!; trap 'kill $server 2>/dev/null' EXIT;"                      \
    "await test -S $XDG_RUNTIME_DIR/$WAYLAND_DISPLAY;"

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

TEST(a_lost_compositor_loses_no_file) {
    if (!glfw_has_wayland)
        skip();
    for (int i = 0; i < 2; i++) {
        run_expecting(1,
                      "rm -f *;" OWN_WESTON WITH_GLFW CARD_WITH_FILES "%s &" AWAIT_FRAMES
                      "kill $server;" AWAIT_END,
                      i ? "--frames 100000000" : "");
        expect_cards_files("Wayland compositor");
    }
}

TEST(a_minimised_window_runs_on_and_obeys_the_first_signal) {
    if (!glfw_has_wayland)
        skip();
    run_ok("began=$(date +%%s); %s card --window 8x8 --record v.y4m --report r.json &"
           "await '[ $(cat .ferry-* 2>/dev/null | grep -ac FRAME) -gt 200 ]';"
           "kill -INT $!;" AWAIT_END " && echo $(($(date +%%s) - began + 1))",
           WITH_GLFW WITH_MISHAP("minimise"));
    // Weston's screen shows 60 frames a second. A slow machine can only make fewer.
    assert_between(report_number(read_report("r.json"), "frames"), 200,
                   61 * strtod(printed(), NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(both_programs_open_a_window),
        IN_FOLDER(an_interactive_picture_has_the_screens_own_pixels),
        IN_FOLDER(a_lost_compositor_loses_no_file),
        IN_FOLDER(a_minimised_window_runs_on_and_obeys_the_first_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
