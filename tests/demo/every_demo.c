// Every demo on a real GPU: --verify, and the same picture by every route.
#include <math.h>

#include "support/gpu.h"
#include "support/program.h"
#include "support/window.h"

// The ocean has a test of its own for this.
TEST(every_scene_verifies) {
    static const char *const cases[] = {
        "ferry-nbody",
        "ferry-nbody --size 10001 --kernel plain",
        "ferry-nbody --size 2",
        "ferry-nbody --size 4096 --scene plummer",
        "ferry-nbody --scene figure-eight --frames 100",
        "ferry-fluid",
        "ferry-fluid --scene shear",
        "ferry-fluid --scene taylor-green --size 256 --frames 100",
        "ferry-fluid --size 32",
        "ferry-fluid --size 4096 --frames 2",
        "ferry-fluid --preset classic",
        "ferry-fluid --preset classic --size 2048",
        "ferry-fractal",
        "ferry-fractal --frames 30 --dt 1 --seed 4",
        "ferry-fractal --scene julia --frames 20 --dt 1 --window 333x777",
        "ferry-bloom",
        "ferry-bloom --headless --window 333x77 --blades 5",
        "ferry-surface",
        "ferry-surface --scene blobs --size 99 --dt 1",
        "ferry-surface --scene sphere --size 512 --frames 1",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        run_ok("%s --verify --report r.json", cases[i]);
        print_message("%s: %.1e\n", cases[i], report_number(read_report("r.json"), "verify_error"));
        assert_contains(said(), "verify passed");
    }
}

// Runs a demo by one route, unless the machine does not have it. The first run's picture is kept,
// and the others are compared with it.
static bool assert_route_agrees(const char *demo, const char *way, const char *route,
                                double least_psnr) {
    static const char flags[] =
        "--window 641x361 --frames 9 --dt 0.05 --screenshot a.png --report r.json";
    run_ok("export __GLX_VENDOR_LIBRARY_NAME=mesa; if %s %s --route %s --explain >/dev/null; then "
           "%s %s --route %s %s && { test -e first.png || cp a.png first.png; } && echo ran; fi",
           demo, way, route, demo, way, route, flags);
    if (!*printed())
        return false;
    assert_string_equal(report_text(read_report("r.json"), "route"), route);
    assert_between(psnr("first.png", "a.png"), least_psnr, HUGE_VAL);
    return true;
}

// On one renderer the GPU's routes agree to the bit, and the CPU nearly.
TEST(every_route_gives_the_same_picture) {
    static const char *const demos[] = {
        "ferry-ocean --size 128", "ferry-nbody --size 5000 --kernel plain",
        "ferry-fluid --size 256", "ferry-fluid --size 256 --preset classic",
        "ferry-fractal",          "ferry-bloom",
        "ferry-surface --size 96"};
    static const char *const routes[] = {"direct", "imported", "peer", "staged"};
    for (size_t i = 0; i < COUNT(demos); i++) {
        int drawn_by_gpu = 0;
        run_ok("rm -f first.png");
        for (size_t j = 0; j < COUNT(routes); j++)
            drawn_by_gpu += assert_route_agrees(demos[i], "--draw compute", routes[j], HUGE_VAL);
        run_ok("test ! -e first.png || mv first.png gpu.png");
        assert_true(assert_route_agrees(demos[i], "--draw display", "staged", HUGE_VAL));
        assert_true(assert_route_agrees(demos[i], "--draw display", "cpu", 40));
        const double renderers = drawn_by_gpu ? psnr("first.png", "gpu.png") : HUGE_VAL;
        print_message(
            "%s: %d routes into the GPU's GL; PSNR %.1f dB with the CPU, %.1f between renderers\n",
            demos[i], drawn_by_gpu, psnr("first.png", "a.png"), renderers);
        assert_between(renderers, 28, HUGE_VAL);
    }
}

TEST(frames_that_change_shape_do_so_on_every_route_in_mid_run) {
    static const char *const demos[] = {"fractal", "bloom", "surface"};
    run_ok("ferry-fractal --headless --frames 0 --window 8x8");
    if (strstr(said(), "EGL cannot draw"))
        skip();
    for (size_t i = 0; i < COUNT(demos); i++) {
        run_ok("export __GLX_VENDOR_LIBRARY_NAME=mesa; f='ferry-%s --draw compute --quality high "
               "--dt 0';"
               "$f --window 320x200 --screenshot a.png &" DRIVE_WINDOW
               "key=1; for route in imported peer staged; do key=$((key + 1)); xdotool key $key; "
               "await_title $route;"
               "xdotool windowsize --sync $window 3${key}1 1${key}7; settle; done;" QUIT
               "&& $f --window 341x147 --frames 0 --screenshot b.png",
               demos[i]);
        assert_true(isinf(psnr("a.png", "b.png")));
    }
}

int main(void) {
    gpu_or_skip();
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_scene_verifies),
        IN_FOLDER(every_route_gives_the_same_picture),
        IN_FOLDER(frames_that_change_shape_do_so_on_every_route_in_mid_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
