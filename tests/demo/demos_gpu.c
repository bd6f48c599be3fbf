// ferry-nbody and ferry-fluid on a real GPU: --verify, and the same picture by every route.
#include <math.h>

#include "support/gpu.h"
#include "support/program.h"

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
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        run_ok("%s --verify --report r.json", cases[i]);
        print_message("%s: %.1e\n", cases[i], report_number(read_report("r.json"), "verify_error"));
        assert_contains(said(), "verify passed");
    }
}

TEST(every_route_gives_the_same_picture) {
    static const char *const demos[] = {"ferry-nbody --size 5000 --kernel plain",
                                        "ferry-fluid --size 256",
                                        "ferry-fluid --size 256 --preset classic"};
    static const char *const routes[] = {"direct", "imported", "peer", "staged"};
    static const char flags[] = "--window 640x360 --frames 9 --dt 0.05";
    for (size_t i = 0; i < COUNT(demos); i++) {
        run_ok("%s %s --headless --screenshot first.png", demos[i], flags);
        if (strstr(said(), "EGL cannot draw"))
            skip();
        for (size_t j = 0; j < COUNT(routes); j++) {
            run_ok("%s %s --draw compute --route %s --screenshot a.png", demos[i], flags,
                   routes[j]);
            assert_true(isinf(psnr("first.png", "a.png")));
        }
        run_ok("export __GLX_VENDOR_LIBRARY_NAME=mesa; f='%s %s'; $f --route staged --screenshot "
               "a.png && $f --route cpu --screenshot b.png",
               demos[i], flags);
        print_message("%s: PSNR %.1f dB with the CPU, %.1f with Mesa's drawing\n", demos[i],
                      psnr("a.png", "b.png"), psnr("a.png", "first.png"));
        assert_between(psnr("a.png", "b.png"), 45, HUGE_VAL);
        assert_between(psnr("a.png", "first.png"), 30, HUGE_VAL);
    }
}

int main(void) {
    gpu_or_skip();
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_scene_verifies),
        IN_FOLDER(every_route_gives_the_same_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
