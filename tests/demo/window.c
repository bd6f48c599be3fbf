// Real windows, with real key and mouse events from xdotool.
#include <math.h>

#include "demo/lost.h"
#include "support/program.h"
#include "support/window.h"

#define START_OCEAN                                                                                \
    "ferry-ocean --size 64 --window 160x120 --report r.json &" DRIVE_WINDOW                        \
    "xdotool mousemove --window $window 80 60;"

TEST(it_animates_until_paused) {
    run_ok(START_OCEAN "snap 1; await_title frames/s; xdotool key space; await_title paused;"
                       "snap 2; sleep 0.3; snap 3;" QUIT);
    assert_between(psnr("ferry-ocean-001.png", "ferry-ocean-002.png"), 5, 45);
    assert_true(isinf(psnr("ferry-ocean-002.png", "ferry-ocean-003.png")));
    assert_string_equal(report_text(read_report("r.json"), "draw"), "display");
}

#define PEEKED_OCEAN                                                                               \
    "LIBGL_ALWAYS_SOFTWARE=1 LD_PRELOAD=\"$LD_PRELOAD libpeek.so libmishap.so\" "                  \
    "ferry-ocean --window 640x360 --dt 0 "

// The mean and the deviation of the green along a row of peek.c's, to the right of the panel.
static void measure_row(const char *path, int row, double *mean, double *deviation) {
    enum {
        WIDTH = 640,
        COUNT = 200
    };
    const uint8_t *pixels = (const uint8_t *)read_file(path, NULL);
    double sum = 0, squares = 0;
    for (int x = WIDTH - COUNT; x < WIDTH; x++) {
        const double green = pixels[3 * (row * WIDTH + x) + 1];
        sum += green;
        squares += green * green;
    }
    *mean = sum / COUNT;
    *deviation = sqrt(fmax(squares / COUNT - *mean * *mean, 0));
}

TEST(software_gl_shows_waves_under_a_clear_sky_and_then_the_clouds) {
    const char *const presets[] = {"breeze", "classic"};
    for (int i = 0; i < 2; i++) {
        run_ok("rm -f 2.rgb; " PEEKED_OCEAN
               "--preset %s & await test -s 2.rgb; kill -INT $!; wait $!",
               presets[i]);
        double sky, sea, clouds, waves;
        measure_row("1.rgb", 290, &sky, &clouds);
        measure_row("1.rgb", 170, &sea, &waves);
        assert_between(sky, 140, 230);
        assert_between(clouds, 0, 5);
        assert_between(sea, 40, 140);
        assert_between(waves, 3, 60); // a flat sea gives about 1
        measure_row("2.rgb", 290, &sky, &clouds);
        assert_between(clouds, 10, 60);
    }
}

TEST(a_pause_before_the_first_frame_shows_the_complete_picture) {
    const char *const keys[] = {"a", "space"};
    double sky, clouds[2];
    for (int i = 0; i < 2; i++) {
        run_ok("rm -f 2.rgb; MISHAP=late " PEEKED_OCEAN "& await test -e ../stuck;"
               "await 'window=$(xdotool search --pid $!)'; xdotool key --window $window %s;"
               "rm ../stuck; await test -s 2.rgb; kill -INT $!; wait $!",
               keys[i]);
        measure_row("2.rgb", 290, &sky, &clouds[i]);
    }
    assert_true(clouds[1] == clouds[0]);
}

TEST(the_camera_orbits_zooms_and_resets) {
    run_ok(START_OCEAN "xdotool key space; await_title paused; snap 1;"
                       "xdotool mousedown 1 mousemove --window $window 120 70 mouseup 1; snap 2;"
                       "xdotool click --repeat 3 5; snap 3; xdotool key r; snap 4;" QUIT);
    assert_between(psnr("ferry-ocean-001.png", "ferry-ocean-002.png"), 5, 30);
    assert_between(psnr("ferry-ocean-002.png", "ferry-ocean-003.png"), 5, 45);
    assert_true(isinf(psnr("ferry-ocean-001.png", "ferry-ocean-004.png")));
}

TEST(the_picture_follows_a_resize) {
    run_ok(START_OCEAN "xdotool windowsize --sync $window 201 77; snap 1;" QUIT);
    assert_int_equal(read_png("ferry-ocean-001.png").width, 201);
    assert_int_equal(read_png("ferry-ocean-001.png").height, 77);
}

TEST(ctrl_c_is_a_clean_way_to_leave) {
    run_ok(START_OCEAN "snap 1; kill -INT $!; wait $!");
    assert_string_equal(report_text(read_report("r.json"), "route"), "cpu");
}

TEST(a_fixed_run_in_a_window_shows_step_n) {
    run_ok("card --window 33x17 --frames 21 --screenshot a.png");
    assert_null(strstr(said(), "headless"));
    assert_int_equal(read_png("a.png").width, 33);
    assert_int_equal(read_png("a.png").rgb[0], 21);
}

TEST(a_fixed_run_that_is_quit_saves_its_files_and_fails) {
    const char *const keys[] = {"q", "Escape"};
    for (int i = 0; i < 2; i++) {
        write_file("d.npy", "old");
        run_expecting(
            1,
            "card --window 33x17 --frames 100000000 --dump d.npy --report r.json &" DRIVE_WINDOW
            "xdotool key %s; wait $!",
            keys[i]);
        assert_contains(said(), "of 100000000 frames");
        assert_true(first_in_npy("d.npy") == report_number(read_report("r.json"), "frames"));
    }
    run_expecting(1, WITH_MISHAP("close") "card --window 33x17 --frames 100 --dump d.npy");
    assert_contains(said(), "stopped after 10 of 100 frames");
    assert_true(first_in_npy("d.npy") == 10);
    run_ok("card --frames 5 --help && card --frames 5 --version");
}

TEST(hello_runs_and_says_how) {
    run_ok("ferry-hello --frames 3");
    assert_contains(said(), "by the cpu route");
    run_expecting(1, "FERRY_ROUTE=direct ferry-hello --frames 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(it_animates_until_paused),
        IN_FOLDER(software_gl_shows_waves_under_a_clear_sky_and_then_the_clouds),
        IN_FOLDER(a_pause_before_the_first_frame_shows_the_complete_picture),
        IN_FOLDER(the_camera_orbits_zooms_and_resets),
        IN_FOLDER(the_picture_follows_a_resize),
        IN_FOLDER(ctrl_c_is_a_clean_way_to_leave),
        IN_FOLDER(a_fixed_run_in_a_window_shows_step_n),
        IN_FOLDER(a_fixed_run_that_is_quit_saves_its_files_and_fails),
        IN_FOLDER(hello_runs_and_says_how),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
