// A program that draws its own GL on a display, through ferry_display.h alone.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <math.h>
#include <pthread.h>

#include "display/suite.h"
#include "support/program.h"

static ferry_display *open_as(ferry_display_kind kind) {
    ferry_display *display = NULL;
    assert_ok(ferry_display_open(&(ferry_display_desc){"own", 64, 48, kind}, &display));
    assert_int_equal(ferry_display_get_info(display)->kind, kind);
    return display;
}

// A frame crosses a channel, and GL copies it to the canvas.
static void draw_two_rows(ferry_display *display) {
    const ferry_desc desc = {ferry_display_get_info(display)->get_proc_address, .accept_cpu = true};
    static const uint8_t rows[] = {1, 2, 3, 255, 4, 5, 6, 255};
    ferry *link = NULL;
    ferry_channel *channel = NULL;
    const ferry_view *view = NULL;
    assert_int_equal(ferry_open(&desc, &link), FERRY_OK);
    assert_int_equal(
        ferry_channel_create(link, &(ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 1, 2}, &channel),
        FERRY_OK);
    assert_int_equal(ferry_channel_send(channel, &(ferry_source){rows, .top_first = true}),
                     FERRY_OK);
    assert_int_equal(ferry_channel_view(channel, &view), FERRY_OK);
    assert_ok(ferry_display_begin(display, 1, 2));
    GLuint source = 0;
    glGenFramebuffers(1, &source);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, view->texture, 0);
    glBlitFramebuffer(0, 0, 1, 2, 0, 0, 1, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    uint8_t read[sizeof rows];
    GLint drawn = 0;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, source);
    assert_ok(ferry_display_read(display, read, sizeof read));
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    assert_int_equal(drawn, source);
    assert_memory_equal(read, rows, sizeof rows);
    ferry_close(link);
}

static int overlay_draws, overlay_closes;

static void draw_overlay(void *user, int width, int height) {
    (void)user;
    overlay_draws += width > 0 && height > 0;
}

static void close_overlay(void *user) {
    (void)user;
    overlay_closes++;
}

TEST(each_kind_takes_a_ferry_a_picture_and_an_overlay) {
    for (ferry_display_kind kind = FERRY_DISPLAY_WINDOW; kind <= FERRY_DISPLAY_BROWSER; kind++) {
        overlay_draws = overlay_closes = 0;
        ferry_display *display = open_as(kind);
        ferry_display_set_overlay(display, &(ferry_overlay){draw_overlay, close_overlay});
        assert_refused(ferry_display_present(display, 0), FERRY_ERROR_STATE, "begin first");
        const ferry_input *input = ferry_display_poll(display, true, 0);
        assert_true(input->width == 64 && input->height == 48);
        assert_int_equal(input->wanted, kind != FERRY_DISPLAY_BROWSER);
        assert_int_equal(ferry_display_get_info(display)->link != NULL,
                         kind == FERRY_DISPLAY_BROWSER);
        draw_two_rows(display);
        assert_ok(ferry_display_present(display, FERRY_PRESENT_AT_ONCE));
        assert_refused(ferry_display_read(display, &(char){0}, 1), FERRY_ERROR_ARGUMENT,
                       "takes 8 bytes");
        ferry_display_close(display);
        assert_int_equal(overlay_draws, kind != FERRY_DISPLAY_HEADLESS);
        assert_int_equal(overlay_closes, 1);
    }
}

static void *wake(void *display) {
    ferry_display_wake(display);
    return NULL;
}

TEST(another_thread_ends_a_poll_that_has_no_limit) {
    for (ferry_display_kind kind = FERRY_DISPLAY_WINDOW; kind <= FERRY_DISPLAY_BROWSER; kind++) {
        ferry_display *display = open_as(kind);
        pthread_t waker;
        assert_int_equal(pthread_create(&waker, NULL, wake, display), 0);
        assert_false(ferry_display_poll(display, false, HUGE_VAL)->closed);
        assert_int_equal(pthread_join(waker, NULL), 0);
        ferry_display_close(display);
    }
}

// Gives the next event of that kind, among those of a later poll.
static ferry_event await_event(ferry_display *display, ferry_event_kind kind) {
    for (int polls = 0; polls < 600; polls++) {
        const ferry_input *input = ferry_display_poll(display, false, 0.1);
        for (int i = 0; i < input->event_count; i++)
            if (input->events[i].kind == kind)
                return input->events[i];
        if (input->wanted)
            assert_ok(ferry_display_present(display, 0));
    }
    fail_msg("no event of kind %d came", kind);
    return (ferry_event){0};
}

TEST(a_window_gives_its_users_events) {
    ferry_display *display = open_as(FERRY_DISPLAY_WINDOW);
    assert_ok(ferry_display_begin(display, 64, 48));
    ferry_display_poll(display, true, 0);
    run_ok("await 'window=$(xdotool search --onlyvisible --name ^own)';"
           "xdotool windowfocus --sync $window mousemove --window $window 10 20 mousedown 3");
    ferry_event event = await_event(display, FERRY_EVENT_BUTTON);
    assert_true(event.code == FERRY_BUTTON_RIGHT && event.down && event.x == 10 && event.y == 20);
    run_ok("xdotool mouseup 3 click 5");
    assert_between((double)await_event(display, FERRY_EVENT_WHEEL).scroll, -1, -1);
    run_ok("xdotool key w");
    event = await_event(display, FERRY_EVENT_KEY);
    assert_true(event.code == 'W' && event.down);
    run_ok("xdotool type '?'");
    assert_int_equal(await_event(display, FERRY_EVENT_CHARACTER).code, '?');
    ferry_display_close(display);
}

TEST(a_request_is_met_or_refused_with_its_cause) {
    ferry_display *first = NULL, *second = NULL;
    assert_refused(ferry_display_open(
                       &(ferry_display_desc){.kind = FERRY_DISPLAY_WINDOW, .serve = "0"}, &first),
                   FERRY_ERROR_ARGUMENT, "for a browser");
    assert_refused(ferry_display_open(&(ferry_display_desc){.serve = "eighty"}, &first),
                   FERRY_ERROR_ARGUMENT, "eighty");
    assert_refused(ferry_display_open(&(ferry_display_desc){NULL, 4097, 1, .serve = "0"}, &first),
                   FERRY_ERROR_ARGUMENT, "up to 4096x4096");
    assert_ok(ferry_display_open(&(ferry_display_desc){.serve = "unix:socket"}, &first));
    assert_refused(ferry_display_open(&(ferry_display_desc){.serve = "unix:socket"}, &second),
                   FERRY_ERROR_REFUSED, "socket");
    assert_null(second);
    assert_refused(ferry_display_begin(first, 4097, 1), FERRY_ERROR_REFUSED, "up to 4096x4096");
    assert_refused(ferry_display_present(first, 0), FERRY_ERROR_STATE, "begin first");
    draw_two_rows(first);
    ferry_display_close(first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_takes_a_ferry_a_picture_and_an_overlay),
        cmocka_unit_test(another_thread_ends_a_poll_that_has_no_limit),
        IN_FOLDER(a_window_gives_its_users_events),
        IN_FOLDER(a_request_is_met_or_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
