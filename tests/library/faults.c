// Fails each CUDA call of a short program in turn. Every outcome must be a fall-back or an error,
// and never a wrong frame or a leak.
#include "double/double.h"
#include "ferry/error.h"
#include "support/images.h"

typedef struct setting {
    const char *route;
    double_machine machine;
} setting;

static const setting settings[] = {
    {"auto", {.gpus = {{"Tesla", 132}, {"Display", .draws = true}}}},
    {"auto", {.gpus = {{"Tesla"}}}},
    {"auto", {.gpus = {{"Tesla"}}, .refuses_to_lock = true}},
    {"auto", {.gpus = {{"Tesla"}}, .refuses_gl_mappings = true}},
    {"imported", {.gpus = {{"Display", .draws = true}}}},
    {"peer", {.gpus = {{"Tesla", 132}, {"Display", .draws = true}}, .peer_access = true}},
};

static ferry_status show_frames(ferry_channel *channel, uint32_t first, uint32_t count) {
    for (uint32_t frame = first; frame < first + count; frame++) {
        const ferry_view *view = NULL;
        FERRY_TRY(fill_frame(channel, frame));
        FERRY_TRY(ferry_channel_submit_bytes(channel, 4000 + frame));
        FERRY_TRY(ferry_channel_view(channel, &view));
        FERRY_TRY(check_view(view, (uint32_t)view->frame));
    }
    return FERRY_OK;
}

static ferry_status use_channel(ferry *link, bool backward) {
    ferry_channel *channel = NULL;
    const ferry_channel_desc desc = {.bytes = 5000, .depth = 2, .backward = backward};
    FERRY_TRY(ferry_channel_create(link, &desc, &channel));
    FERRY_TRY(show_frames(channel, 0, 3));
    // If this fails the old ring must go on working.
    const ferry_status resized = ferry_channel_resize(channel, 7000);
    const ferry_status shown = show_frames(channel, 3, 3);
    assert_true(resized == FERRY_OK || resized == FERRY_ERROR_DEVICE_LOST || shown == FERRY_OK);
    return resized != FERRY_OK ? resized : shown;
}

// Arrays, a front, a registered texture and a source: all that plain buffers do not reach.
static ferry_status use_images(ferry *link, bool backward) {
    static const uint32_t pixels[4 * 4 + 2 * 2] = {1, 2, 3};
    ferry_channel *channel = NULL;
    const ferry_frame *frame = NULL;
    const ferry_view *view = NULL;
    ferry_channel_desc desc = {0,
                               FERRY_FORMAT_RGBA8,
                               4,
                               4,
                               .backward = backward,
                               .levels = 2,
                               .persistent = true,
                               .as_array = true};
    FERRY_TRY(ferry_channel_create(link, &desc, &channel));
    FERRY_TRY(ferry_channel_begin(channel, &frame));
    FERRY_TRY(ferry_channel_submit(channel));
    FERRY_TRY(ferry_channel_view(channel, &view));
    desc = (ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 2, 2, .levels = 2, .write_only = true};
    FERRY_TRY(ferry_channel_create(link, &desc, &channel));
    FERRY_TRY(ferry_channel_resize_image(channel, 4, 4));
    const ferry_source source = {pixels, .stream = ferry_get_info(link)->stream, .top_first = true};
    FERRY_TRY(ferry_channel_send(channel, &source));
    FERRY_TRY(ferry_channel_view(channel, &view));
    uint32_t arrived[COUNT(pixels)];
    object_read(ferry_channel_get_desc(channel), arrived);
    assert_int_equal(arrived[3 * 4 + 2], 3);
    return FERRY_OK;
}

static ferry_status run_program(const char *route, bool backward) {
    const int descriptors = count_descriptors();
    ferry *link = NULL;
    const ferry_desc desc = {
        .get_proc_address = double_get_proc_address, .route = route, .accept_cpu = true};
    ferry_error_set("%s", "");
    ferry_status status = ferry_open(&desc, &link);
    // With the CPU to fall back on, it always opens.
    assert_true(status == FERRY_OK || strcmp(route, "auto") != 0);
    if (status == FERRY_OK)
        status = use_channel(link, backward);
    if (status == FERRY_OK)
        status = use_images(link, backward);
    assert_true(status == FERRY_OK || *ferry_last_error());
    ferry_close(link);
    assert_int_equal(double_count().alive, 0);
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return status;
}

static void fail_each_call(cudaError_t error, bool sticky, ferry_status expected) {
    for (size_t i = 0; i < 2 * COUNT(settings); i++) {
        const setting *where = &settings[i / 2];
        double_reset(&where->machine);
        assert_ok(run_program(where->route, i % 2));
        const long calls = double_count().calls;
        long reported = 0;
        for (long call = 1; call <= calls; call++) {
            double_reset(&where->machine);
            double_fail_call(call, error, sticky);
            const ferry_status status = run_program(where->route, i % 2);
            // A route that was named is refused if its GPU cannot be found.
            assert_true(status == FERRY_OK || status == expected || status == FERRY_ERROR_REFUSED);
            reported += status == expected;
        }
        assert_true(reported > 0);
        print_message("%s, %s: %ld calls, %ld of them reported\n", where->route,
                      i % 2 ? "backward" : "forward", calls, reported);
    }
}

TEST(one_call_runs_out_of_memory) {
    fail_each_call(cudaErrorMemoryAllocation, false, FERRY_ERROR_MEMORY);
}

TEST(a_kernel_fault_loses_the_device) {
    fail_each_call(cudaErrorIllegalAddress, true, FERRY_ERROR_DEVICE_LOST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_runs_out_of_memory),
        cmocka_unit_test(a_kernel_fault_loses_the_device),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
