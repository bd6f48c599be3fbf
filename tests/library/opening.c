// ferry_open against the double: what it chooses, what it falls back to, and what it says.
#include <stdlib.h>

#include "double/double.h"
#include "plan/routes.h"
#include "support/context.h"
#include "support/gl_error.h"

static ferry *link;
static const ferry_info *info;
static int messages[FERRY_MESSAGE_WRONG_CONTEXT + 1];

static void count_message(void *user, ferry_message_id id, const char *text) {
    (void)user;
    assert_true(text[0] != '\0');
    messages[id]++;
}

static int close_link(void **state) {
    (void)state;
    ferry_close(link);
    link = NULL;
    assert_int_equal(double_count().alive, 0);
    assert_int_equal(cudaGetLastError(), cudaSuccess);
    return 0;
}

static ferry_status open_on(double_machine machine, ferry_desc desc) {
    close_link(NULL);
    double_reset(&machine);
    memset(messages, 0, sizeof messages);
    if (!desc.get_proc_address)
        desc.get_proc_address = context_get_proc_address;
    desc.log = count_message;
    const ferry_status status = ferry_open(&desc, &link);
    info = ferry_get_info(link);
    return status;
}

static void assert_chose(const char *compute, const char *route) {
    assert_string_equal(info->compute, compute);
    assert_string_equal(info->route, route);
    assert_int_equal(info->on_device, strcmp(route, "cpu") != 0);
    if (info->on_device)
        assert_int_equal(double_current_device(), info->device);
}

static ferry_channel *assert_frames_arrive(size_t bytes) {
    ferry_channel *channel = NULL;
    const ferry_view *view = NULL;
    const ferry_channel_desc desc = {.bytes = bytes, .depth = info->overlap_depth};
    assert_ok(ferry_channel_create(link, &desc, &channel));
    assert_ok(fill_frame(channel, 7));
    assert_ok(ferry_channel_submit(channel));
    assert_ok(ferry_channel_view(channel, &view));
    assert_view_holds(view, 7);
    return channel;
}

static const double_machine workstation = {.gpus = {{"Tesla", 132}, {"Display", 6, .draws = true}}};
static const double_machine server = {.gpus = {{"Small", 20}, {"Large", 132}}};

TEST(the_gpu_behind_the_context_wins_even_when_weaker) {
    assert_ok(open_on(workstation, (ferry_desc){0}));
    assert_chose("Display", "direct");
    assert_int_equal(info->reason, FERRY_REASON_ONE_GPU);
    assert_int_equal(info->display_device, 1);
}

TEST(another_vendors_display_gets_the_strongest_gpu_and_no_complaint) {
    assert_ok(open_on(server, (ferry_desc){0}));
    assert_chose("Large", "staged");
    assert_int_equal(messages[FERRY_MESSAGE_ROUTE_FELL_BACK], 0);
}

TEST(a_device_can_be_named_in_each_way) {
    static const char *const names[] = {"fastest", "0", "GPU-A0", "10:00.0", "00000000:10:00.0"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_ok(open_on(workstation, (ferry_desc){.device = names[i]}));
        assert_chose("Tesla", "staged");
    }
    assert_int_equal(open_on(workstation, (ferry_desc){.device = "GPU-a"}), FERRY_ERROR_REFUSED);
    assert_int_equal(ferry_last_reason(), FERRY_REASON_AMBIGUOUS_DEVICE);
}

TEST(each_way_of_having_no_gpu_has_its_own_reason) {
    static const struct {
        double_machine machine;
        ferry_reason reason;
    } cases[] = {
        {{.start_error = cudaErrorInsufficientDriver}, FERRY_REASON_NO_DRIVER},
        {{.start_error = cudaErrorInsufficientDriver, .driver_version = 11040},
         FERRY_REASON_OLD_DRIVER},
        {{.start_error = cudaErrorStubLibrary}, FERRY_REASON_STUB_DRIVER},
        {{.start_error = cudaErrorSystemDriverMismatch}, FERRY_REASON_CUDA_BROKEN},
        {{.gpus = {{"Old", .capability = 60}}}, FERRY_REASON_GPU_NO_CODE},
        {{.gpus = {{"Locked", .prohibited = true}}}, FERRY_REASON_GPU_PROHIBITED},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ok(open_on(cases[i].machine, (ferry_desc){.accept_cpu = true}));
        assert_chose("CPU", "cpu");
        assert_int_equal(info->reason, cases[i].reason);
        assert_int_equal(open_on(cases[i].machine, (ferry_desc){0}), FERRY_ERROR_REFUSED);
        assert_int_equal(ferry_last_reason(), cases[i].reason);
    }
}

TEST(a_busy_or_full_gpu_gives_way_unless_it_was_named) {
    const double_machine crowded = {
        .gpus = {{"Busy", 132, .busy = true}, {"Full", 100, .free_bytes = 1000}, {"Idle", 10}}};
    assert_ok(open_on(crowded, (ferry_desc){.min_free_bytes = 1 << 20}));
    assert_chose("Idle", "staged");
    assert_int_equal(messages[FERRY_MESSAGE_GPU_PASSED_OVER], 2);
    assert_int_equal(info->gpu_count, 3);
    assert_int_equal(info->gpus[0].reason, FERRY_REASON_GPU_BUSY);
    assert_int_equal(info->gpus[1].reason, FERRY_REASON_GPU_FULL);
    assert_int_equal(info->gpus[2].reason, FERRY_REASON_NONE);

    const ferry_desc named = {.device = "1", .min_free_bytes = 1 << 20, .accept_cpu = true};
    assert_int_equal(open_on(crowded, named), FERRY_ERROR_MEMORY);
    assert_string_equal(ferry_reason_name(ferry_last_reason()), "gpu-full");
    assert_int_equal(double_count().creations, 0);
}

TEST(a_way_of_staging_that_is_named_is_honoured_or_refused) {
    double_machine machine = server;
    assert_ok(open_on(machine, (ferry_desc){.staging = "upload"}));
    assert_string_equal(info->staging, "upload");
    machine.refuses_to_lock = true;
    assert_int_equal(open_on(machine, (ferry_desc){.staging = "mapped"}), FERRY_ERROR_CUDA);
    assert_int_equal(open_on(machine, (ferry_desc){.staging = "slowly"}), FERRY_ERROR_ARGUMENT);
    assert_int_equal(ferry_last_reason(), FERRY_REASON_NONE);
}

TEST(staged_takes_the_first_way_that_works_and_reports_no_failure) {
    double_machine machine = server;
    machine.refuses_gl_mappings = true;
    const ferry_desc desc = {double_get_proc_address};
    assert_ok(open_on(machine, desc));
    assert_string_equal(info->staging, "pinned");
    assert_int_equal(messages[FERRY_MESSAGE_ROUTE_FELL_BACK], 0);
    machine.lacks_pinning = true;
    assert_ok(open_on(machine, desc));
    assert_string_equal(info->staging, "upload");
    assert_int_equal(messages[FERRY_MESSAGE_ROUTE_FELL_BACK], 0);
    assert_int_equal(open_on(machine, (ferry_desc){double_get_proc_address, .staging = "pinned"}),
                     FERRY_ERROR_REFUSED);
    assert_contains(ferry_last_error(), "GL_AMD_pinned_memory");
}

TEST(a_failing_direct_route_gives_way_on_the_same_gpu_with_one_message) {
    double_machine machine = workstation;
    machine.refuses_gl_buffers = machine.refuses_to_lock = true;
    assert_ok(open_on(machine, (ferry_desc){0}));
    assert_chose("Display", "staged");
    assert_string_equal(info->staging, "upload");
    assert_frames_arrive(1000);
    assert_int_equal(messages[FERRY_MESSAGE_ROUTE_FELL_BACK], 1);
    assert_int_equal(info->reason, FERRY_REASON_ROUTE_FAILED);
    assert_int_equal(info->routes[FERRY_ROUTE_DIRECT].reason, FERRY_REASON_ROUTE_FAILED);

    assert_int_equal(open_on(machine, (ferry_desc){.route = "direct", .accept_cpu = true}),
                     FERRY_ERROR_CUDA);
}

TEST(silent_loss_at_one_size_is_caught_when_the_channel_is_made) {
    double_machine machine = workstation;
    machine.loses_mapped_from = 1 << 20;
    machine.loses_locked_from = 3 << 20;
    assert_ok(open_on(machine, (ferry_desc){0}));
    assert_frames_arrive(1000);
    assert_chose("Display", "direct");
    assert_frames_arrive(1 << 20);
    assert_string_equal(info->staging, "mapped");
    assert_frames_arrive(3 << 20);
    assert_string_equal(info->staging, "upload");
    assert_int_equal(messages[FERRY_MESSAGE_ROUTE_FELL_BACK], 1);
    assert_chose("Display", "staged");
}

TEST(the_self_check_reaches_the_last_byte_of_the_last_slot) {
    double_machine machine = server;
    machine.shortened_copy = 8; // two rounds of one slot at open, then two of three
    assert_ok(open_on(machine, (ferry_desc){0}));
    assert_frames_arrive((2 << 20) + 3);
    assert_string_equal(info->staging, "pinned");
}

TEST(a_gl_that_keeps_showing_a_slots_first_frame_is_caught) {
    double_machine machine = server;
    machine.locked_goes_stale = true;
    assert_ok(open_on(machine, (ferry_desc){0}));
    assert_string_equal(info->staging, "upload");
    assert_frames_arrive(100);
}

TEST(staged_shows_a_frame_while_the_next_is_still_computing) {
    assert_ok(open_on(server, (ferry_desc){0}));
    ferry_channel *channel = assert_frames_arrive(100);
    for (uint32_t frame = 1; frame < 9; frame++) {
        const ferry_view *view = NULL;
        assert_ok(fill_frame(channel, frame));
        assert_ok(ferry_channel_submit(channel));
        assert_ok(ferry_channel_view(channel, &view));
        assert_int_equal(double_count().kernels_pending, 1);
    }
}

TEST(the_environment_speaks_only_where_the_program_did_not) {
    setenv("FERRY_ROUTE", "staged", 1);
    setenv("FERRY_DEVICE", "display", 1);
    setenv("FERRY_STAGING", "upload", 1);
    assert_ok(open_on(workstation, (ferry_desc){0}));
    assert_chose("Display", "staged");
    assert_string_equal(info->staging, "upload");
    assert_contains(info->why, "FERRY_ROUTE");
    assert_ok(open_on(workstation, (ferry_desc){.route = "auto"}));
    assert_chose("Display", "direct");
    assert_ok(open_on(workstation, (ferry_desc){.route = "cpu", .accept_cpu = true}));
    assert_int_equal(double_count().calls, 0);
    unsetenv("FERRY_ROUTE");
    unsetenv("FERRY_DEVICE");
    unsetenv("FERRY_STAGING");
}

TEST(the_programs_errors_are_not_taken_for_ours) {
    assert_ok(open_on(server, (ferry_desc){0}));
    raise_gl_error();
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
    assert_frames_arrive(100);
    assert_chose("Large", "staged");
    assert_int_equal(messages[FERRY_MESSAGE_STALE_GL_ERROR], 1);
}

static long copies_at_last_wait;

static GLenum watch_wait(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    assert_true(flags & GL_SYNC_FLUSH_COMMANDS_BIT); // or the fence might never be reached
    copies_at_last_wait = double_count().copies;
    return glClientWaitSync(fence, flags, timeout);
}

static ferry_proc get_watched_proc(const char *name) {
    return strcmp(name, "glClientWaitSync") == 0 ? (ferry_proc)watch_wait
                                                 : context_get_proc_address(name);
}

TEST(a_slot_that_was_drawn_is_not_overwritten_before_its_fence) {
    assert_ok(open_on(server, (ferry_desc){.get_proc_address = get_watched_proc}));
    ferry_channel *channel = assert_frames_arrive(100);
    const double_counts before = double_count();
    copies_at_last_wait = -1;
    for (uint32_t frame = 1; frame <= 3; frame++) {
        assert_int_equal(copies_at_last_wait, -1); // the other two slots need no wait
        assert_ok(fill_frame(channel, frame));
        assert_ok(ferry_channel_submit(channel));
    }
    assert_int_equal(copies_at_last_wait, before.copies + 2);
    assert_int_equal(double_count().creations, before.creations);
}

TEST(nor_is_one_that_was_drawn_just_before_a_drain) {
    assert_ok(open_on(server, (ferry_desc){.get_proc_address = get_watched_proc}));
    ferry_channel *channel = NULL;
    const ferry_view *view = NULL;
    assert_ok(ferry_channel_create(link, &(ferry_channel_desc){.bytes = 8, .depth = 2}, &channel));
    for (uint32_t frame = 0; frame < 3; frame++) {
        if (frame == 2) {
            assert_ok(ferry_channel_view(channel, &view));
            assert_ok(ferry_channel_drain(channel, &view));
        }
        copies_at_last_wait = -1;
        assert_ok(fill_frame(channel, frame));
        assert_ok(ferry_channel_submit(channel));
    }
    assert_int_equal(copies_at_last_wait, double_count().copies - 1);
}

// As Mesa's d3d12 does.
static void write_unless_mapped(GLenum target, GLintptr offset, GLsizeiptr bytes,
                                const void *data) {
    GLint mapped = 0;
    glGetBufferParameteriv(target, GL_BUFFER_MAPPED, &mapped);
    if (!mapped)
        glBufferSubData(target, offset, bytes, data);
}

static ferry_proc get_forgetful_proc(const char *name) {
    return strcmp(name, "glBufferSubData") == 0 ? (ferry_proc)write_unless_mapped
                                                : context_get_proc_address(name);
}

TEST(a_gl_that_loses_writes_into_a_mapped_buffer_is_caught) {
    assert_ok(open_on(server, (ferry_desc){.get_proc_address = get_forgetful_proc}));
    assert_string_equal(info->staging, "mapped");
    ferry_channel *channel = NULL;
    assert_ok(ferry_channel_create(link, &(ferry_channel_desc){64, .backward = true}, &channel));
    assert_string_equal(info->staging, "pinned");
}

TEST(a_dry_run_chooses_and_refuses_alike_but_opens_nothing) {
    assert_ok(open_on(workstation, (ferry_desc){.device = "fastest", .dry_run = true}));
    assert_string_equal(info->compute, "Tesla");
    assert_string_equal(info->route, "staged");
    assert_int_equal(info->reason, FERRY_REASON_OTHER_GPU_ASKED);
    assert_string_equal(info->gpus[1].name, "Display");
    assert_string_equal(info->routes[info->route_index].name, "staged");
    assert_int_equal(info->routes[FERRY_ROUTE_DIRECT].reason, FERRY_REASON_OTHER_GPU_ASKED);
    assert_int_equal(info->routes[FERRY_ROUTE_PEER].reason, FERRY_REASON_NONE);
    assert_int_equal(info->routes[FERRY_ROUTE_CPU].reason, FERRY_REASON_CPU_NOT_ACCEPTED);
    assert_null(info->stream);
    assert_int_equal(double_count().creations, 0);
    ferry_channel *channel = NULL;
    assert_int_equal(ferry_channel_create(link, &(ferry_channel_desc){.bytes = 4}, &channel),
                     FERRY_ERROR_STATE);
    assert_int_equal(open_on(server, (ferry_desc){.route = "direct", .dry_run = true}),
                     FERRY_ERROR_REFUSED);
    assert_int_equal(ferry_last_reason(), FERRY_REASON_DISPLAY_SOFTWARE);
}

TEST(with_no_current_context_it_says_so) {
    context_close();
    assert_int_equal(open_on(server, (ferry_desc){0}), FERRY_ERROR_GL);
    assert_contains(ferry_last_error(), "no GL context");
    context_open(-1);
}

int main(void) {
#define THEN_CLOSE(test) cmocka_unit_test_teardown(test, close_link)
    const struct CMUnitTest tests[] = {
        THEN_CLOSE(the_gpu_behind_the_context_wins_even_when_weaker),
        THEN_CLOSE(another_vendors_display_gets_the_strongest_gpu_and_no_complaint),
        THEN_CLOSE(a_device_can_be_named_in_each_way),
        THEN_CLOSE(each_way_of_having_no_gpu_has_its_own_reason),
        THEN_CLOSE(a_busy_or_full_gpu_gives_way_unless_it_was_named),
        THEN_CLOSE(a_way_of_staging_that_is_named_is_honoured_or_refused),
        THEN_CLOSE(staged_takes_the_first_way_that_works_and_reports_no_failure),
        THEN_CLOSE(a_failing_direct_route_gives_way_on_the_same_gpu_with_one_message),
        THEN_CLOSE(silent_loss_at_one_size_is_caught_when_the_channel_is_made),
        THEN_CLOSE(the_self_check_reaches_the_last_byte_of_the_last_slot),
        THEN_CLOSE(a_gl_that_keeps_showing_a_slots_first_frame_is_caught),
        THEN_CLOSE(staged_shows_a_frame_while_the_next_is_still_computing),
        THEN_CLOSE(the_environment_speaks_only_where_the_program_did_not),
        THEN_CLOSE(the_programs_errors_are_not_taken_for_ours),
        THEN_CLOSE(a_slot_that_was_drawn_is_not_overwritten_before_its_fence),
        THEN_CLOSE(nor_is_one_that_was_drawn_just_before_a_drain),
        THEN_CLOSE(a_dry_run_chooses_and_refuses_alike_but_opens_nothing),
        THEN_CLOSE(a_gl_that_loses_writes_into_a_mapped_buffer_is_caught),
        THEN_CLOSE(with_no_current_context_it_says_so),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
