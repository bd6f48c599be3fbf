// A real kernel fault, on the route that is the argument. It leaves the process without CUDA.
#include "library/fault.h"
#include "support/context.h"
#include "support/gpu.h"

static const char *route;

TEST(a_kernel_fault_loses_the_device) {
    ferry *link = NULL;
    ferry_channel *channel = NULL;
    assert_ok(ferry_open(
        &(ferry_desc){.get_proc_address = context_get_proc_address, .route = route}, &link));
    assert_ok(ferry_channel_create(link, &(ferry_channel_desc){.bytes = 4096}, &channel));

    // The fault comes to light in one of the next few calls.
    ferry_status status = FERRY_OK;
    for (int turn = 0; turn < 1000 && status == FERRY_OK; turn++) {
        const ferry_frame *frame = NULL;
        const ferry_view *view = NULL;
        status = ferry_channel_begin(channel, &frame);
        if (turn == 3)
            launch_faulting_kernel(frame->stream);
        if (status == FERRY_OK)
            status = ferry_channel_submit(channel);
        if (status == FERRY_OK)
            status = ferry_channel_view(channel, &view);
    }
    print_message("%s\n", ferry_last_error());
    assert_int_equal(status, FERRY_ERROR_DEVICE_LOST);
    assert_int_equal(ferry_channel_resize(channel, 8), FERRY_ERROR_DEVICE_LOST);
    glFinish(); // which never returns if GL was left waiting for the kernel
    ferry_close(link);
}

int main(int argc, char **argv) {
    route = argc > 1 ? argv[1] : "staged";
    if (!getenv("FERRY_TEST_FAULTS")) {
        puts(
            "Skipped: a kernel's fault can hang other programs' GL. FERRY_TEST_FAULTS=1 allows it");
        return TEST_SKIPPED;
    }
    const int device = gpu_or_skip();
    context_open(strcmp(route, "staged") == 0 ? -1 : device);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_kernel_fault_loses_the_device)};
    return cmocka_run_group_tests(tests, NULL, context_tear_down);
}
