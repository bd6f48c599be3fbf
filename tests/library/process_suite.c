// A program may fork while frames are on their way.
#include <sys/wait.h>
#include <unistd.h>

#include "library/suite.h"

TEST(a_forked_child_can_close_ferry_and_the_parents_frames_still_arrive) {
    for (int backward = 0; backward < 2; backward++) {
        ferry_channel *channel =
            suite_create((ferry_channel_desc){2 << 20, .depth = 2, .backward = backward});
        for (uint32_t frame = 0; frame < 4; frame++) {
            assert_ok(fill_frame(channel, frame));
            assert_ok(ferry_channel_submit(channel));
            const pid_t child = fork();
            if (child == 0) {
                alarm(20);
                ferry_channel_destroy(channel);
                ferry_close(suite_ferry);
                _exit(7);
            }
            const ferry_view *view = NULL;
            int status = 0;
            assert_ok(ferry_channel_drain(channel, &view));
            assert_view_holds(view, frame);
            assert_true(child > 0 && waitpid(child, &status, 0) == child);
            assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 7);
        }
    }
}

int process_suite_run(void) {
    const struct CMUnitTest tests[] = {
        WITH_FERRY(a_forked_child_can_close_ferry_and_the_parents_frames_still_arrive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
