// ferry-fluid as a whole, on the CPU and Mesa.
#include <math.h>

#include "support/program.h"
#include "support/window.h"

#define SMALL "ferry-fluid --headless --size 64 --window 160x90 --dt 0.1 "

TEST(every_scene_moves_and_repeats_on_any_gl) {
    static const char *const cases[] = {"--scene stir", "--scene shear", "--scene taylor-green",
                                        "--preset classic"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        run_ok("f='" SMALL "%s'; $f --frames 0 --screenshot start.png && $f --frames 9 "
               "--screenshot a.png --dump a.npy &&" ON_PLAIN_GL
               "$f --frames 9 --screenshot b.png --dump b.npy && cmp a.npy b.npy",
               cases[i]);
        assert_between(psnr("start.png", "a.png"), 5, 25);
        assert_between(psnr("a.png", "b.png"), 45, HUGE_VAL);
        assert_contains(read_file("a.npy", NULL) + 10, "(2, 64, 64, )");
    }
}

static int brightness_at(const char *path, int x, int y) {
    const picture shot = read_png(path);
    const uint8_t *rgb = shot.rgb + 3 * (y * shot.width + x);
    return rgb[0] + rgb[1] + rgb[2];
}

// The vortex has no dye along its cells' walls, and so viscous a one soon stops.
TEST(the_mouse_pours_dye_where_it_is) {
    run_ok("ferry-fluid --scene taylor-green --viscosity 10 --tracer-glow 0 --size 64 "
           "--window 200x120 "
           "&" DRIVE_WINDOW "point 150 10; snap 1; xdotool mousedown 1; sleep 0.5; settle; xdotool "
           "mouseup 1; snap 2;" QUIT);
    assert_between(brightness_at("ferry-fluid-001.png", 150, 10), 0, 150);
    assert_between(brightness_at("ferry-fluid-002.png", 150, 10), 250, 765);
    assert_between(brightness_at("ferry-fluid-002.png", 150, 110), 0, 150);
    assert_between(brightness_at("ferry-fluid-002.png", 50, 10), 0, 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_scene_moves_and_repeats_on_any_gl),
        IN_FOLDER(the_mouse_pours_dye_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
