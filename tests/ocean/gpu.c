// ferry-ocean on a real GPU. With the argument "matched", NVIDIA's GL draws its window; with "egl",
// the GPU draws through EGL; otherwise Mesa draws.
#include <cufft.h>
#include <math.h>

#include "support/gpu.h"
#include "support/program.h"
#include "support/window.h"

static void assert_verifies(const char *preset, int size, const char *flags) {
    run_ok("ferry-ocean --verify --preset %s --size %d --report r.json %s", preset, size, flags);
    const double error = report_number(read_report("r.json"), "verify_error");
    print_message("%s at %d %s: %.1e\n", preset, size, flags, error);
    assert_between(error, 1e-9, 1e-5);
}

TEST(the_cuda_steps_verify_for_every_preset_and_size) {
    static const char *const presets[] = {"calm", "breeze", "storm", "sunset"};
    for (size_t i = 0; i < COUNT(presets); i++)
        assert_verifies(presets[i], 512, "");
    for (int size = 64; size <= 4096; size *= 2) {
        assert_verifies("classic", size, "");
        assert_verifies("storm", size, "--frames 1");
    }
    static const char *const hard[] = {
        "--wind 2 --frames 0",
        "--wind 30 --direction -200 --seed 4294967295 --dt 86400.1",
        "--frames 2001",
    };
    for (size_t i = 0; i < COUNT(hard); i++) {
        assert_verifies("classic", 128, hard[i]);
        assert_verifies("breeze", 128, hard[i]);
    }
    assert_verifies("storm", 128, "--spectrum tma --depth 1 --swell 1 --spreading 0.5");
}

// Runs the ocean in a window, checks its route, and compares its picture with the first one's.
static void assert_route(const char *environment, const char *route) {
    run_ok("%s ferry-ocean --draw display --size 256 --window 640x360 --frames 7 --dt 0.25 "
           "--screenshot a.png --report r.json && { test -e first.png || cp a.png first.png; }",
           environment);
    assert_null(strstr(said(), "headless"));
    assert_string_equal(report_text(read_report("r.json"), "route"), route);
    assert_string_equal(report_text(read_report("r.json"), "passes"), "compute");
    const double agreement = psnr("first.png", "a.png");
    print_message("%s-> %s, PSNR %.1f dB\n", environment, route, agreement);
    assert_between(agreement, 45, HUGE_VAL);
}

TEST(a_mesa_window_is_staged_and_agrees_with_the_cpu) {
    assert_route(ON_MESA, "staged");
    assert_route(ON_MESA "FERRY_STAGING=upload ", "staged");
    assert_route(ON_MESA "CUDA_VISIBLE_DEVICES= ", "cpu");
    run_ok(ON_MESA "ferry-ocean --draw display --window 64x64 --verify");
    run_ok(ON_MESA "ferry-hello --frames 9");
    assert_contains(said(), "by the staged route");
}

TEST(direct_on_a_mesa_window_is_refused) {
    run_ok(ON_MESA "ferry-ocean --draw display --frames 0 --report r.json");
    run_expecting(1, ON_MESA "ferry-ocean --route direct");
    assert_contains(said(), report_text(read_report("r.json"), "display"));
    assert_contains(said(), report_text(read_report("r.json"), "compute"));
}

TEST(a_window_that_the_gpu_draws_is_direct_and_agrees_with_the_other_routes) {
    assert_route(ON_NVIDIA, "direct");
    assert_route(ON_NVIDIA "FERRY_ROUTE=staged ", "staged");
    assert_route(ON_NVIDIA "CUDA_VISIBLE_DEVICES= ", "cpu");
    run_ok(ON_NVIDIA "ferry-ocean --draw display --window 64x64 --verify");
    run_ok(ON_NVIDIA "ferry-hello --frames 9");
    assert_contains(said(), "by the direct route");
}

// The other tests would pass just as well if NVIDIA's debug context said nothing.
static void assert_errors_are_caught(const char *way) {
    run_expecting(1,
                  "STRICT_GL_ERROR=1 " ON_STRICT_GL
                  "%s --size 64 --window 64x64 --frames 1 --report r.json",
                  way);
    assert_contains(said(), "GL reports an error");
    const cJSON *report = read_report("r.json");
    assert_contains(report_text(report, "renderer"), report_text(report, "compute"));
}

TEST(an_error_in_nvidias_window_is_caught) {
    assert_errors_are_caught(ON_NVIDIA "ferry-ocean --draw display");
}

TEST(an_error_in_nvidias_egl_context_is_caught) {
    assert_errors_are_caught("ferry-ocean --headless");
}

TEST(the_gpu_draws_for_a_mesa_window_by_every_route) {
    static const char run[] =
        "ferry-ocean --size 256 --window 640x360 --frames 7 --dt 0.25 --report r.json";
    run_ok("%s --headless --screenshot headless.png", run);
    assert_string_equal(report_text(read_report("r.json"), "route"), "direct");
    assert_string_equal(report_text(read_report("r.json"), "passes"), "compute");
    static const char *const cases[][2] = {
        {"", "direct"},
        {"--draw compute --route imported", "imported"},
        {"--draw compute --route peer", "peer"},
        {"--draw compute --route staged", "staged"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        run_ok(ON_MESA "%s --screenshot a.png %s", run, cases[i][0]);
        const cJSON *report = read_report("r.json");
        assert_string_equal(report_text(report, "draw"), "compute");
        assert_string_equal(report_text(report, "route"), cases[i][1]);
        assert_string_equal(report_text(report, "passes"), "compute");
        assert_contains(report_text(report, "renderer"), report_text(report, "compute"));
        assert_string_not_equal(report_text(report, "display"), report_text(report, "renderer"));
        assert_true(isinf(psnr("headless.png", "a.png")));
    }
}

// The foam is the sum of the whole run, so a step that was lost or torn would show in the picture.
TEST(changing_the_route_leaves_the_sea_as_if_it_had_not) {
    static const char run[] = ON_MESA "ferry-ocean --draw compute --preset storm --quality high "
                                      "--window 640x360 --dt 0.01 --report r.json";
    run_ok("%s --screenshot a.png --dump a.npy &" DRIVE_WINDOW
           "xdotool key 2; await_title imported; xdotool key 3; await_title peer; xdotool key h 4;"
           "await_title staged; xdotool key 1; await_title direct;" QUIT,
           run);
    run_ok("%s --screenshot b.png --dump b.npy --frames %.0f && cmp a.npy b.npy", run,
           report_number(read_report("r.json"), "frames"));
    assert_true(isinf(psnr("a.png", "b.png")));
}

TEST(a_headless_run_leaves_a_hidden_gpu_alone) {
    run_ok("CUDA_VISIBLE_DEVICES= ferry-ocean --headless --frames 0 --report r.json");
    assert_null(strstr(report_text(read_report("r.json"), "display"), "NVIDIA"));
}

TEST(without_cufft_it_says_so_and_uses_the_cpu) {
    run_ok("touch libcufft.so.%d; LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH ferry-ocean --draw none "
           "--frames 2",
           CUFFT_VER_MAJOR);
    assert_contains(said(), "cuFFT did not load");
    assert_contains(said(), "computing on the CPU");
}

int main(int argc, char **argv) {
    const struct CMUnitTest mixed[] = {
        IN_FOLDER(the_cuda_steps_verify_for_every_preset_and_size),
        IN_FOLDER(a_mesa_window_is_staged_and_agrees_with_the_cpu),
        IN_FOLDER(direct_on_a_mesa_window_is_refused),
        IN_FOLDER(a_headless_run_leaves_a_hidden_gpu_alone),
        IN_FOLDER(without_cufft_it_says_so_and_uses_the_cpu),
    };
    const struct CMUnitTest matched[] = {
        IN_FOLDER(a_window_that_the_gpu_draws_is_direct_and_agrees_with_the_other_routes),
        IN_FOLDER(an_error_in_nvidias_window_is_caught),
    };
    const struct CMUnitTest through_egl[] = {
        IN_FOLDER(the_gpu_draws_for_a_mesa_window_by_every_route),
        IN_FOLDER(changing_the_route_leaves_the_sea_as_if_it_had_not),
        IN_FOLDER(an_error_in_nvidias_egl_context_is_caught),
    };
    const int device = gpu_or_skip();
    if (argc < 2)
        return cmocka_run_group_tests(mixed, NULL, NULL);
    if (strcmp(argv[1], "matched") == 0) {
        nvidia_window_or_skip();
        return cmocka_run_group_tests(matched, NULL, NULL);
    }
    egl_device_or_skip(device);
    return cmocka_run_group_tests(through_egl, NULL, NULL);
}
