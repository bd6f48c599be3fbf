// Losing the window or the X server.
#include "demo/lost.h"

#include <stdlib.h>

#include "support/window.h"

// Starts an X server for one command, as $server.
#define OWN_XVFB                                                                                   \
    "Xvfb -displayfd 3 -nolisten tcp -noreset 3>../number >../xvfb.log 2>&1 & server=$!;"          \
    "trap 'kill $server 2>/dev/null; rm ../number' EXIT; await test -s ../number;"                 \
    "export DISPLAY=:$(cat ../number);"

static const char *const kinds_of_run[] = {"", "--frames 100000000"};

// On a borrowed X server, there may be none of our own to kill.
static void need_own_server(void) {
    const char *borrowed = getenv("FERRY_TEST_DISPLAY"), *display = getenv("DISPLAY");
    if (borrowed && display && strcmp(borrowed, display) == 0)
        skip();
}

TEST(a_destroyed_window_loses_no_file) {
    for (int i = 0; i < 2; i++) {
        run_expecting(1,
                      "rm -f *;" CARD_WITH_FILES "%s &" DRIVE_WINDOW AWAIT_FRAMES
                      "xdotool windowclose $window;" AWAIT_END,
                      kinds_of_run[i]);
        expect_cards_files("window was destroyed");
    }
}

TEST(a_lost_server_loses_no_file) {
    need_own_server();
    for (int i = 0; i < 2; i++) {
        run_expecting(
            1, "rm -f *;" OWN_XVFB CARD_WITH_FILES "%s &" AWAIT_FRAMES "kill $server;" AWAIT_END,
            kinds_of_run[i]);
        expect_cards_files("X server");
    }
}

// The signal is pending when the run wakes to find its connection gone.
TEST(a_hang_up_may_come_with_it_as_when_ssh_drops) {
    run_expecting(
        1, CARD_WITH_FILES
        "&" DRIVE_WINDOW AWAIT_FRAMES
        "kill -STOP $!; xdotool windowkill $window; kill -HUP $!; kill -CONT $!;" AWAIT_END);
    expect_cards_files("X server");
}

TEST(a_swap_that_never_returns_loses_no_file) {
    run_expecting(1, WITH_MISHAP("stuck") CARD_WITH_FILES "&" DRIVE_WINDOW "await test -e ../stuck;"
                                                          "xdotool windowclose $window;" AWAIT_END);
    expect_cards_files("window was destroyed");
}

TEST(a_loss_before_the_first_frame_keeps_the_old_files) {
    write_file("d.npy", "old");
    run_expecting(1, WITH_MISHAP("late") CARD_WITH_FILES
                  "& await test -e ../stuck; await 'window=$(xdotool search --pid $!)';"
                  "xdotool windowclose $window; rm ../stuck;" AWAIT_END);
    assert_contains(said(), "before the first frame");
    run_ok("ls -A; cat d.npy");
    assert_string_equal(printed(), "d.npy\nold");
}

// Wide enough for the panel, and paused, so that the loss finds it waiting for events. The ocean's
// state is in its frame, the bloom's step needs GL, and the surface's frames vary in size.
TEST(real_demos_save_what_a_fixed_run_of_that_length_would) {
    const char *const demos[] = {"ocean --size 64", "bloom", "surface --size 16"};
    for (int i = 0; i < 3; i++) {
        run_ok(
            "demo='ferry-%s --window 480x32 --quality low --dt 0.02';"
            "$demo --record v.y4m --dump d.npy --screenshot a.png --report r.json &" DRIVE_WINDOW
                AWAIT_FRAMES "flip; xdotool windowclose $window;" AWAIT_END ";"
            "[ $? = 1 ] && $demo --headless --dump fixed.npy --screenshot fixed.png --frames "
            "$(sed -n 's/.*\"frames\":[^0-9]*\\([0-9]*\\).*/\\1/p' r.json) && cmp d.npy fixed.npy",
            demos[i]);
        assert_true(psnr("a.png", "fixed.png") > 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_destroyed_window_loses_no_file),
        IN_FOLDER(a_lost_server_loses_no_file),
        IN_FOLDER(a_hang_up_may_come_with_it_as_when_ssh_drops),
        IN_FOLDER(a_swap_that_never_returns_loses_no_file),
        IN_FOLDER(a_loss_before_the_first_frame_keeps_the_old_files),
        IN_FOLDER(real_demos_save_what_a_fixed_run_of_that_length_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
