// Every route under stress, against the double: with work run as late as possible, and as early.
#include "double/double.h"
#include "library/stress.h"
#include "support/context.h"

static void stress_on(double_machine machine, const char *route) {
    for (int eager = 0; eager < 2; eager++) {
        machine.eager = eager;
        double_reset(&machine);
        stress_route(route, 6000);
        assert_int_equal(double_count().alive, 0);
    }
}

TEST(no_frame_is_stale_torn_or_out_of_order) {
    const double_gpu display = {"Display", 1, .draws = true}, tesla = {"Tesla", 99};
    context_load_with(double_get_proc_address);
    stress_on((double_machine){{display}}, "direct");
    stress_on((double_machine){{display}}, "imported");
    stress_on((double_machine){{display, tesla}, .peer_access = true}, "peer");
    stress_on((double_machine){{tesla}}, "staged");
    stress_on((double_machine){{tesla}, .refuses_gl_mappings = true}, "staged");
    stress_on((double_machine){{tesla}, .refuses_to_lock = true}, "staged");
    stress_route("cpu", 6000);
}

TEST(memory_that_gl_shares_is_fenced_for_every_frame) {
    enum {
        FRAMES = 20,
        DEPTH = 3
    };
    for (int i = 0; i < 4; i++) {
        double_reset(&(double_machine){{{"Display", .draws = true}}});
        ferry *link = NULL;
        ferry_channel *channel = NULL;
        assert_ok(ferry_open(&(ferry_desc){double_get_proc_address, i < 2 ? "staged" : "imported"},
                             &link));
        assert_ok(ferry_channel_create(
            link, &(ferry_channel_desc){64, .depth = DEPTH, .backward = i % 2}, &channel));
        const long before = double_count().fence_waits;
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            const ferry_view *view = NULL;
            assert_ok(fill_frame(channel, frame));
            assert_ok(ferry_channel_submit(channel));
            assert_ok(ferry_channel_view(channel, &view));
        }
        assert_in_range(double_count().fence_waits - before, FRAMES - DEPTH, FRAMES);
        ferry_close(link);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_frame_is_stale_torn_or_out_of_order),
        cmocka_unit_test(memory_that_gl_shares_is_fenced_for_every_frame),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
