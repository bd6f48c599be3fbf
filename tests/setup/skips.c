// What makes a test "skipped". Each case runs this program again, as a test on the CUDA double.
#include "double/double.h"
#include "support/context.h"
#include "support/gpu.h"
#include "support/program.h"

TEST(a_gpu_test_is_skipped_only_if_cuda_has_no_gpu) {
    run_ok("setup_skips gpu");
    run_expecting(TEST_SKIPPED, "setup_skips no-gpu");
    run_expecting(1, "FERRY_DEVICE=7 setup_skips gpu");
}

TEST(an_egl_test_is_skipped_only_if_egl_lacks_the_device) {
    run_ok("setup_skips mesa");
    run_expecting(TEST_SKIPPED, "setup_skips egl-gpu");
    run_expecting(TEST_SKIPPED, "__EGL_VENDOR_LIBRARY_FILENAMES=none setup_skips mesa");
    run_expecting(1, "MESA_GL_VERSION_OVERRIDE=2.1 setup_skips mesa");
}

TEST(a_window_test_is_skipped_only_if_another_vendor_draws) {
    run_ok(ON_MESA "window_vendor Mesa");
    run_expecting(TEST_SKIPPED, ON_MESA "window_vendor NVIDIA");
    run_expecting(TEST_SKIPPED, "env -u DISPLAY setup_skips window");
    run_expecting(1, "self=$(command -v setup_skips); PATH=none \"$self\" window");
}

TEST(a_group_is_skipped_if_all_its_tests_are) {
    run_expecting(TEST_SKIPPED, "setup_skips group");
    run_ok("setup_skips group passes");
    run_expecting(1, "setup_skips group fails");
}

static const char *outcome;

TEST(skips) {
    skip();
}

TEST(does_as_told) {
    if (!outcome)
        skip();
    else
        assert_string_equal(outcome, "passes");
}

static int play(const char *role) {
    const struct CMUnitTest group[] = {cmocka_unit_test(skips), cmocka_unit_test(does_as_told)};
    if (strcmp(role, "group") == 0)
        return cmocka_run_group_tests(group, NULL, NULL);
    if (strcmp(role, "window") == 0) {
        nvidia_window_or_skip();
    } else if (strcmp(role, "mesa") == 0 || strcmp(role, "egl-gpu") == 0) {
        context_open(strcmp(role, "mesa") == 0 ? -1 : 0);
        context_close();
    } else {
        double_reset(strcmp(role, "gpu") == 0
                         ? &(double_machine){.gpus = {{"Tesla"}}}
                         : &(double_machine){.start_error = cudaErrorNoDevice});
        gpu_or_skip();
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        outcome = argv[2];
        return play(argv[1]);
    }
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_gpu_test_is_skipped_only_if_cuda_has_no_gpu),
        IN_FOLDER(an_egl_test_is_skipped_only_if_egl_lacks_the_device),
        IN_FOLDER(a_window_test_is_skipped_only_if_another_vendor_draws),
        IN_FOLDER(a_group_is_skipped_if_all_its_tests_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
