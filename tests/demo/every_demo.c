// Every demo on a real GPU: --verify, and the same picture by every route. With the argument
// "egl", the GPU draws through EGL; otherwise Mesa draws.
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

static const char *const cases_drawn[] = {
    "ferry-ocean --size 128",  "ferry-nbody --size 5000 --kernel plain",
    "ferry-fluid --size 256",  "ferry-fluid --size 256 --preset classic",
    "ferry-fractal",           "ferry-bloom",
    "ferry-surface --size 96",
};

// Saves the picture as DRAW-ROUTE.png.
static void draw_by(const char *demo, const char *draw, const char *route) {
    run_ok(ON_MESA "%s --draw %s --route %s --window 641x361 --frames 9 --dt 0.05 --screenshot "
                   "%s-%s.png --report r.json",
           demo, draw, route, draw, route);
    const cJSON *report = read_report("r.json");
    assert_string_equal(report_text(report, "draw"), draw);
    assert_string_equal(report_text(report, "route"), route);
    assert_string_equal(report_text(report, "passes"), "compute");
}

TEST(in_a_mesa_window_the_gpu_and_the_cpu_nearly_agree) {
    for (size_t i = 0; i < COUNT(cases_drawn); i++) {
        draw_by(cases_drawn[i], "display", "staged");
        draw_by(cases_drawn[i], "display", "cpu");
        const double agreement = psnr("display-staged.png", "display-cpu.png");
        print_message("%s: PSNR %.1f dB with the CPU\n", cases_drawn[i], agreement);
        assert_between(agreement, 40, HUGE_VAL);
    }
}

TEST(the_routes_into_the_gpus_gl_agree_to_the_bit_and_mesa_nearly) {
    static const char *const routes[] = {"direct", "imported", "peer", "staged"};
    for (size_t i = 0; i < COUNT(cases_drawn); i++) {
        for (size_t j = 0; j < COUNT(routes); j++) {
            draw_by(cases_drawn[i], "compute", routes[j]);
            run_ok("cmp compute-direct.png compute-%s.png", routes[j]);
        }
        draw_by(cases_drawn[i], "display", "staged");
        const double agreement = psnr("display-staged.png", "compute-direct.png");
        print_message("%s: PSNR %.1f dB between renderers\n", cases_drawn[i], agreement);
        assert_between(agreement, 28, HUGE_VAL);
    }
}

TEST(frames_that_change_shape_do_so_on_every_route_in_mid_run) {
    static const char *const demos[] = {"fractal", "bloom", "surface"};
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

int main(int argc, char **argv) {
    const struct CMUnitTest mixed[] = {
        IN_FOLDER(every_scene_verifies),
        IN_FOLDER(in_a_mesa_window_the_gpu_and_the_cpu_nearly_agree),
    };
    const struct CMUnitTest through_egl[] = {
        IN_FOLDER(the_routes_into_the_gpus_gl_agree_to_the_bit_and_mesa_nearly),
        IN_FOLDER(frames_that_change_shape_do_so_on_every_route_in_mid_run),
    };
    const int device = gpu_or_skip();
    if (argc < 2 || strcmp(argv[1], "egl") != 0)
        return cmocka_run_group_tests(mixed, NULL, NULL);
    egl_device_or_skip(device);
    return cmocka_run_group_tests(through_egl, NULL, NULL);
}
