// A viewer's pictures from device memory, on the double. The double is for one thread at a time, so
// the order of streams is tested on a snapshot, which is what a viewer's two threads hand over.
#include <stdlib.h>

#include "display/error.h"
#include "display/suite.h"
#include "display/viewer/snapshot.h"
#include "double/double.h"

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

static void *array;
static int array_gpu;
static cudaStream_t streams[2];

static void set_up(bool first_gpu_draws, int gpu) {
    double_reset(&(double_machine){{{"Large", 100, .draws = first_gpu_draws}, {"Small", 10}},
                                   .allows_default_stream = true});
    assert_cuda(cudaSetDevice(array_gpu = gpu));
    assert_cuda(cudaMalloc(&array, SUITE_BYTES));
    for (size_t i = 0; i < COUNT(streams); i++)
        assert_cuda(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking));
}

static void tear_down(void) {
    for (size_t i = 0; i < COUNT(streams); i++) {
        assert_cuda(cudaStreamSynchronize(streams[i]));
        assert_cuda(cudaStreamDestroy(streams[i]));
    }
    assert_cuda(cudaFree(array));
    assert_int_equal(double_count().alive, 0);
}

static ferry_image one_byte_on(cudaStream_t stream) {
    return (ferry_image){array, 1, 1, 1, .stream = stream};
}

// Waits as a viewer's thread does.
static int value_in(const ferry_snapshot *snapshot) {
    double value = 0;
    for (bool arrived = false; !arrived;)
        assert_true(snapshot->backend->has_arrived(snapshot, &arrived));
    assert_true(ferry_snapshot_read_pixel(snapshot, 0, 0, &value));
    return (int)value;
}

static void fill(ferry_snapshot *snapshot, ferry_image image) {
    assert_ok(ferry_display_status(ferry_snapshot_fill(snapshot, &image)));
}

TEST(a_picture_has_the_work_before_it_and_none_after_and_nothing_waits) {
    set_up(false, 1);
    const cudaStream_t each[] = {streams[0], NULL, streams[0], NULL};
    for (size_t i = 0; i < COUNT(each); i++) {
        ferry_snapshot snapshot = {0};
        assert_cuda(cudaMemsetAsync(array, 7, 1, each[i]));
        assert_cuda(cudaSetDevice(0));
        // A packed array takes a copy, and one with gaps a kernel.
        const bool has_gaps = i >= 2;
        ferry_image image = one_byte_on(each[i]);
        image.strides = (const ptrdiff_t[]){has_gaps ? 4 : 1, 1, 1};
        fill(&snapshot, image);
        assert_int_equal(double_current_device(), 0);
        assert_int_equal(double_count().kernels_pending, 1 + has_gaps);
        assert_cuda(cudaSetDevice(1));
        assert_cuda(cudaMemsetAsync(array, 9, 1, each[i]));
        assert_int_equal(value_in(&snapshot), 7);
        assert_cuda(cudaStreamSynchronize(each[i]));
        ferry_snapshot_free(&snapshot);
    }
    tear_down();
}

TEST(a_dropped_picture_on_a_slow_stream_cannot_land_on_a_newer_one) {
    set_up(false, 0);
    ferry_snapshot snapshot = {0};
    memcpy(array, (char[]){1, 2}, 2);
    fill(&snapshot, one_byte_on(streams[0]));
    const long creations = double_count().creations;
    fill(&snapshot, (ferry_image){(char *)array + 1, 1, 1, 1, .stream = streams[1]});
    assert_int_equal(double_count().creations, creations);
    assert_cuda(cudaStreamSynchronize(streams[1]));
    assert_cuda(cudaStreamSynchronize(streams[0]));
    assert_int_equal(value_in(&snapshot), 2);
    ferry_snapshot_free(&snapshot);
    tear_down();
}

TEST(memory_that_the_host_can_write_is_copied_before_the_call_returns) {
    set_up(false, 1);
    void *shared[2] = {0};
    assert_cuda(cudaMallocManaged(&shared[0], 1, cudaMemAttachGlobal));
    assert_cuda(cudaMallocHost(&shared[1], 1));
    ferry_snapshot snapshot = {0};
    for (int i = 0; i < 2; i++) {
        assert_cuda(cudaSetDevice(1));
        assert_cuda(cudaMemsetAsync(shared[i], 5 + i, 1, streams[0]));
        fill(&snapshot, (ferry_image){shared[i], 1, 1, 1, .stream = streams[0]});
        *(char *)shared[i] = 0;
        assert_int_equal(value_in(&snapshot), 5 + i);
        assert_cuda(cudaFree(shared[i]));
    }
    ferry_snapshot_free(&snapshot);
    tear_down();
}

TEST(a_snapshot_moves_from_a_gpu_to_the_host_and_leaves_the_device_alone) {
    set_up(false, 1);
    ferry_snapshot snapshot = {0};
    fill(&snapshot, one_byte_on(streams[0]));
    assert_cuda(cudaSetDevice(0));
    fill(&snapshot, (ferry_image){&(char){3}, 1, 1, 1});
    assert_int_equal(double_current_device(), 0);
    assert_int_equal(value_in(&snapshot), 3);
    ferry_snapshot_free(&snapshot);
    tear_down();
}

TEST(a_thread_with_no_context_leaves_none_on_the_first_gpu) {
    set_up(false, 1);
    ferry_snapshot snapshot = {0};
    const ferry_image images[] = {one_byte_on(streams[0]), {&(char){3}, 1, 1, 1}};
    double_leave_context();
    for (size_t i = 0; i < COUNT(images); i++) {
        fill(&snapshot, images[i]);
        assert_int_equal(double_current_device(), 0);
        assert_int_equal(double_count().contexts, 2);
    }
    ferry_snapshot_free(&snapshot);
    tear_down();
}

// The first call only asks where the memory is, and its failure means the host.
TEST(each_failing_call_is_reported_and_leaks_nothing) {
    int failures = 0;
    for (long nth = 2; nth < 24; nth++) {
        set_up(false, 1);
        ferry_snapshot snapshot = {0};
        const ferry_image image = one_byte_on(streams[0]);
        double_fail_call(nth, cudaErrorLaunchOutOfResources, false);
        if (!ferry_snapshot_fill(&snapshot, &image) ||
            cudaStreamSynchronize(streams[0]) != cudaSuccess ||
            !ferry_snapshot_colour(&snapshot, &(ferry_range){0})) {
            failures++;
            assert_int_equal(ferry_display_status(false), FERRY_ERROR_CUDA);
            assert_contains(ferry_display_last_error(), "a staged failure");
        }
        double_fail_call(0, cudaSuccess, false);
        ferry_snapshot_free(&snapshot);
        tear_down();
    }
    assert_in_range(failures, 14, 21);
}

TEST(a_lost_gpus_memory_is_not_taken_for_the_hosts) {
    set_up(false, 0);
    const ferry_image image = one_byte_on(streams[0]);
    double_fail_call(1, cudaErrorIllegalAddress, false);
    assert_int_equal(ferry_display_status(ferry_snapshot_fill(&(ferry_snapshot){0}, &image)),
                     FERRY_ERROR_DEVICE_LOST);
    tear_down();
}

// ---- The whole viewer ---------------------------------------------------------------------------

TEST(a_viewer_keeps_off_the_default_stream_and_would_spoil_no_capture) {
    set_up(false, 1);
    ferry_viewer *viewer = open_suite_viewer(FERRY_DISPLAY_HEADLESS, FERRY_DRAW_AUTO, "staged");
    const ferry_image images[] = {{&(char){3}, 1, 1, 1}, one_byte_on(streams[0])};
    for (size_t i = 0; i < COUNT(images); i++) {
        assert_ok(ferry_viewer_show(viewer, &images[i]));
        assert_ok(ferry_viewer_screenshot(viewer, &(const ferry_screenshot *){NULL}));
    }
    ferry_viewer_close(viewer);
    assert_int_equal(double_count().default_stream_uses, 0);
    assert_int_equal(double_count().unrelaxed_calls, 0);
    tear_down();
}

// The copy is left in the stream, for the viewer to wait for.
static const char *queue_copy(const void *data, size_t bytes) {
    assert_cuda(cudaSetDevice(array_gpu));
    assert_cuda(cudaMemcpyAsync(array, data, bytes, cudaMemcpyHostToDevice, streams[0]));
    return array;
}

static int run_suite(const char *route, int gpu) {
    set_up(strcmp(route, "direct") == 0, gpu);
    ferry_viewer *viewer = open_suite_viewer(FERRY_DISPLAY_HEADLESS, FERRY_DRAW_AUTO, route);
    const int result = run_picture_suite((suite_setup){viewer, queue_copy, streams[0]});
    ferry_viewer_close(viewer);
    tear_down();
    return result;
}

int main(void) {
    // The library asks CUDA about a pointer only if the driver is loaded.
    if (!double_load_driver())
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_has_the_work_before_it_and_none_after_and_nothing_waits),
        cmocka_unit_test(a_dropped_picture_on_a_slow_stream_cannot_land_on_a_newer_one),
        cmocka_unit_test(memory_that_the_host_can_write_is_copied_before_the_call_returns),
        cmocka_unit_test(a_snapshot_moves_from_a_gpu_to_the_host_and_leaves_the_device_alone),
        cmocka_unit_test(a_thread_with_no_context_leaves_none_on_the_first_gpu),
        cmocka_unit_test(each_failing_call_is_reported_and_leaks_nothing),
        cmocka_unit_test(a_lost_gpus_memory_is_not_taken_for_the_hosts),
        cmocka_unit_test(a_viewer_keeps_off_the_default_stream_and_would_spoil_no_capture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) || run_suite("direct", 0) ||
           run_suite("staged", 1);
}
