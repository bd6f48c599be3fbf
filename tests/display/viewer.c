// A viewer's life: its errors, its window, its threads and the ways that a program can end.
#include <X11/Xutil.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "display/suite.h"
#include "support/program.h"

// Row by row, the values are 0 to 7.
static const float eight[] = {0, 1, 2, 3, 4, 5, 6, 7};
static const ferry_image four_by_two = {eight, 4, 2, 1, FERRY_FLOAT32};

static ferry_viewer *open_as(ferry_display_kind kind) {
    ferry_viewer *viewer = NULL;
    assert_ok(ferry_viewer_open(&(ferry_display_desc){"eight", 400, 200, kind}, &viewer));
    assert_ok(ferry_viewer_show(viewer, &four_by_two));
    return viewer;
}

static int top_left(ferry_viewer *viewer) {
    const ferry_screenshot *shot = NULL;
    assert_ok(ferry_viewer_screenshot(viewer, &shot));
    return shot->rgba[0];
}

TEST(a_wrong_picture_is_refused_by_name_and_the_last_one_stays) {
    const struct {
        ferry_image image;
        const char *words;
    } cases[] = {
        {{NULL, 1, 1}, "NULL"},
        {{eight, 0, 2}, "0 wide"},
        {{eight, 1, 16385}, "from 1 to 16384"},
        {{eight, 1, 1, 2}, "1, 3 or 4 channels"},
        {{eight, 1, 1, 1, FERRY_BOOL + 1}, "no ferry_element"},
        {{eight, 1, 1, .colour_map = "jet\n"}, "\"jet\\x0a\"; choose one of gray, bwr, viridis"},
        {{eight, 1, 1, .has_low = true, .low = (double)NAN}, "NaN or infinite"},
    };
    ferry_viewer *viewer = open_as(FERRY_DISPLAY_HEADLESS);
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(ferry_viewer_show(viewer, &cases[i].image), FERRY_ERROR_ARGUMENT,
                       cases[i].words);
    assert_refused(ferry_viewer_show(viewer, NULL), FERRY_ERROR_ARGUMENT, "NULL");
    assert_refused(ferry_viewer_look_at(viewer, 0, 0, (double)NAN), FERRY_ERROR_ARGUMENT, "zoom");
    top_left(viewer);
    assert_between(ferry_viewer_get_info(viewer)->high, 7, 7);
    ferry_viewer_close(viewer);
}

TEST(a_failure_to_open_reaches_the_callers_thread) {
    ferry_viewer *viewer = NULL;
    assert_refused(ferry_viewer_open(&(ferry_display_desc){.width = -1}, &viewer),
                   FERRY_ERROR_ARGUMENT, "-1x0");
    const ferry_display_desc on_gpu = {.kind = FERRY_DISPLAY_HEADLESS,
                                       .compute = &(ferry_desc){.route = "direct"}};
    assert_refused(ferry_viewer_open(&on_gpu, &viewer), FERRY_ERROR_REFUSED, "CUDA");
    assert_null(viewer);
}

static void *show_many(void *viewer) {
    for (int i = 0; i < 500; i++) {
        uint8_t pixel[3] = {50, 50, 50};
        if (ferry_viewer_show(viewer, &(ferry_image){pixel, 1, 1, 3}) != FERRY_OK)
            abort();
        memset(pixel, 0, sizeof pixel);
    }
    return NULL;
}

TEST(threads_may_show_at_once_and_only_what_is_seen_is_drawn) {
    ferry_viewer *viewer = open_as(FERRY_DISPLAY_HEADLESS),
                 *other = open_as(FERRY_DISPLAY_HEADLESS);
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, show_many, viewer), 0);
    ferry_viewer_close(other); // which shares EGL's display
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_ok(ferry_viewer_look_at(viewer, 0.5, 0.5, 2));
    assert_int_equal(top_left(viewer), 50);
    const ferry_viewer_info *info = ferry_viewer_get_info(viewer);
    assert_true(info->pictures_given == 1501 && info->pictures_drawn == 1);
    assert_false(ferry_viewer_wait(viewer, 0.01));
    ferry_viewer_close(viewer);
}

TEST(a_forked_child_is_refused_and_its_parent_carries_on) {
    ferry_viewer *viewer = open_as(FERRY_DISPLAY_HEADLESS);
    const pid_t child = fork();
    if (child == 0) {
        const bool refused = ferry_viewer_show(viewer, &four_by_two) == FERRY_ERROR_STATE;
        ferry_viewer_close(viewer);
        _exit(refused && ferry_viewer_wait(viewer, HUGE_VAL) ? 0 : 1);
    }
    int status = -1;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_int_equal(top_left(viewer), 0);
    ferry_viewer_close(viewer);
}

// ---- In a window --------------------------------------------------------------------------------

TEST(no_kind_of_viewer_changes_the_programs_locale) {
    setenv("LC_ALL", "C.UTF-8", 1); // which GLFW would take
    const ferry_display_kind kinds[] = {FERRY_DISPLAY_WINDOW, FERRY_DISPLAY_BROWSER};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        ferry_viewer_close(open_as(kinds[i]));
        assert_string_equal(setlocale(LC_ALL, NULL), "C");
    }
    setenv("LC_ALL", "C", 1);
}

#define IN_WINDOW                                                                                  \
    "await 'window=$(xdotool search --onlyvisible --name ^eight)';"                                \
    "await_title() { await \"xdotool getwindowname $window | grep -q '$1'\"; };"                   \
    "point() { xdotool mousemove --window $window $1 $2; };"

TEST(the_window_answers_its_user_while_the_program_is_busy) {
    ferry_viewer *viewer = open_as(FERRY_DISPLAY_AUTO), *second = NULL;
    assert_refused(ferry_viewer_open(NULL, &second), FERRY_ERROR_STATE, "has a window already");
    run_ok(IN_WINDOW "point 250 150; await_title '4x2 float32, from 0 to 7 - row 1, column 2: 6$'");

    // The wheel keeps the point under the cursor, and a drag carries it along.
    run_ok(IN_WINDOW "point 100 50; xdotool click --repeat 4 --delay 1 4 mousedown 1; point 60 50;"
                     "xdotool mouseup 1; point 70 160; await_title 'row 1, column 1: 5$'");
    top_left(viewer);
    const ferry_viewer_info *info = ferry_viewer_get_info(viewer);
    assert_between(info->zoom, 1.999, 2.001);
    assert_between(info->x, 0.424, 0.426);
    assert_between(info->y, 0.374, 0.376);
    assert_true(info->row == 1 && info->column == 1 && info->values[0] == 5 && info->viewers == 1);

    run_ok(IN_WINDOW "xdotool windowfocus --sync $window key r; await_title 'column 0: 4$';"
                     "xdotool windowsize --sync $window 80 40; point 79 0; await_title ': 3$';"
                     "xdotool key q");
    assert_true(ferry_viewer_wait(viewer, 60));
    assert_ok(ferry_viewer_show(viewer, &four_by_two));
    assert_refused(ferry_viewer_screenshot(viewer, &(const ferry_screenshot *){NULL}),
                   FERRY_ERROR_STATE, "closed");
    ferry_viewer_close(viewer);

    viewer = open_as(FERRY_DISPLAY_WINDOW);
    assert_int_equal(top_left(viewer), 0);
    ferry_viewer_close(viewer);
}

static bool window_shows(Display *server, Window window, const ferry_screenshot *shot) {
    XImage *seen = XGetImage(server, window, 0, 0, (unsigned)shot->width, (unsigned)shot->height,
                             AllPlanes, ZPixmap);
    assert_non_null(seen);
    bool is_same = true;
    for (int i = 0; i < shot->width * shot->height; i++) {
        const uint8_t *rgba = shot->rgba + 4 * i;
        is_same &= (XGetPixel(seen, i % shot->width, i / shot->width) & 0xffffffU) ==
                   ((unsigned)rgba[0] << 16U | (unsigned)rgba[1] << 8U | rgba[2]);
    }
    XDestroyImage(seen);
    return is_same;
}

// A screenshot is drawn apart from the window's picture, so it proves nothing about that.
TEST(the_window_shows_what_a_screenshot_does) {
    ferry_viewer *viewer = open_as(FERRY_DISPLAY_WINDOW);
    run_ok(IN_WINDOW "echo $window");
    const Window window = strtoul(printed(), NULL, 10);
    Display *server = XOpenDisplay(NULL);
    assert_non_null(server);
    for (int zoom = 1; zoom <= 3; zoom++) {
        const ferry_screenshot *shot = NULL;
        assert_ok(ferry_viewer_look_at(viewer, 0.4, 0.3, 0.6 * zoom));
        assert_ok(ferry_viewer_screenshot(viewer, &shot));
        for (int tries = 0; !window_shows(server, window, shot); tries++)
            assert_false(tries > 3000 || ferry_viewer_wait(viewer, 0.01));
    }
    XCloseDisplay(server);
    ferry_viewer_close(viewer);
}

// The programs of the next two tests, and of test_served.py.
static int act(const char *role) {
    ferry_viewer *viewer = open_as(FERRY_DISPLAY_AUTO);
    if (strcmp(role, "leave") == 0) {
        top_left(viewer);
        show_many(viewer);
        const char *link = ferry_viewer_get_info(viewer)->link;
        return puts(link ? link : "a window") < 0;
    }
    const ferry_viewer_info *info = ferry_viewer_get_info(viewer);
    if (info->link)
        fprintf(stderr, "%s\n%s\n%s\n", info->link, info->view_link, info->ssh_command);
    ferry_viewer_wait(viewer, HUGE_VAL);
    const ferry_status status = ferry_viewer_show(viewer, &four_by_two);
    ferry_viewer_close(viewer);
    if (puts(ferry_display_last_error()) < 0 || status != FERRY_ERROR_GL)
        return 1;
    viewer = open_as(FERRY_DISPLAY_AUTO);
    const ferry_display_kind next = ferry_viewer_get_info(viewer)->kind;
    ferry_viewer_close(viewer);
    return next != FERRY_DISPLAY_BROWSER;
}

TEST(a_program_may_exit_with_a_viewer_open_and_the_library_prints_nothing) {
    run_ok("display_viewer leave; env -u DISPLAY display_viewer leave");
    assert_contains(printed(), "a window\nhttp://127.0.0.1:");
    assert_string_equal(said(), "");
}

TEST(a_lost_window_closes_the_viewer_and_not_the_program) {
    static const char *const ways[] = {"windowkill", "windowclose"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        run_ok("timeout 30 display_viewer stay &" IN_WINDOW
               "await_title float32; xdotool %s $window; wait $!",
               ways[i]);
        assert_true(strstr(printed(), "was lost") || strstr(printed(), "was destroyed"));
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_picture_is_refused_by_name_and_the_last_one_stays),
        cmocka_unit_test(a_failure_to_open_reaches_the_callers_thread),
        cmocka_unit_test(threads_may_show_at_once_and_only_what_is_seen_is_drawn),
        cmocka_unit_test(a_forked_child_is_refused_and_its_parent_carries_on),
        cmocka_unit_test(no_kind_of_viewer_changes_the_programs_locale),
        IN_FOLDER(the_window_answers_its_user_while_the_program_is_busy),
        IN_FOLDER(the_window_shows_what_a_screenshot_does),
        IN_FOLDER(a_program_may_exit_with_a_viewer_open_and_the_library_prints_nothing),
        IN_FOLDER(a_lost_window_closes_the_viewer_and_not_the_program),
    };
    return argc > 1 ? act(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
