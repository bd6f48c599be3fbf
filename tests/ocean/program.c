// ferry-ocean as a whole, on the CPU and Mesa.
#include <math.h>

#include "support/program.h"

#define SMALL_OCEAN "ferry-ocean --headless --quality low --size 64 --window 160x90 "
#define UNDRAWN "ferry-ocean --draw none --frames 0 --report r.json "

enum {
    RED,
    GREEN,
    BLUE,
};

static double mean_of_rows(const char *path, int first, int last, int component) {
    const picture shot = read_png(path);
    double sum = 0;
    for (int i = first * shot.width; i < (last + 1) * shot.width; i++)
        sum += shot.rgb[3 * i + component];
    return sum / (shot.width * (last + 1 - first));
}

static double sky(const char *path, int component) {
    return mean_of_rows(path, 0, 33, component);
}

static double water(const char *path, int component) {
    return mean_of_rows(path, 38, 89, component);
}

TEST(each_preset_has_its_own_light) {
    run_ok("for p in calm breeze storm sunset classic; do " SMALL_OCEAN
           "--preset $p --frames 1 --screenshot $p.png || exit; done");
    static const char *const blue_seas[] = {"calm.png", "breeze.png", "classic.png"};
    for (size_t i = 0; i < COUNT(blue_seas); i++) {
        assert_between(sky(blue_seas[i], GREEN), 130, 230);
        assert_between(water(blue_seas[i], GREEN), 30, 130);
        assert_between(water(blue_seas[i], BLUE) - water(blue_seas[i], RED), 15, 120);
    }
    assert_between(sky("storm.png", BLUE), 60, sky("breeze.png", BLUE) - 25);
    assert_between(sky("sunset.png", RED) - sky("sunset.png", BLUE), 20, 120);
}

// Foam remembers the steps that led to a moment, so only the waves are the same by another way.
TEST(a_run_repeats_exactly_and_time_and_seed_change_it) {
    run_ok(SMALL_OCEAN "--frames 2 --dt 0.5 --screenshot a.png --dump a.npy &&"       //
           SMALL_OCEAN "--frames 2 --dt 0.5 --screenshot same.png --report r.json &&" //
           SMALL_OCEAN "--frames 1 --dt 1 --dump same.npy && cmp a.npy same.npy &&"   //
           SMALL_OCEAN "--frames 2 --dt 1 --screenshot later.png &&"                  //
           SMALL_OCEAN "--frames 2 --dt 0.5 --seed 2 --screenshot other.png");
    assert_true(isinf(psnr("a.png", "same.png")));
    assert_between(psnr("a.png", "later.png"), 10, 40);
    assert_between(psnr("a.png", "other.png"), 10, 40);
    assert_contains(read_file("a.npy", NULL) + 10, "(4, 64, 64, )");
}

// The two rasterisers share no code, so a crack or a misplaced triangle in either would show here.
TEST(compute_shaders_and_plain_gl_3_3_draw_the_same) {
    static const char run[] =
        "ferry-ocean --headless --preset storm --size 128 --window 321x181 --frames 1";
    run_ok("%s --screenshot a.png && " ON_PLAIN_GL "%s --screenshot b.png", run, run);
    print_message("PSNR %.1f dB\n", psnr("a.png", "b.png"));
    assert_between(psnr("a.png", "b.png"), 45, 99);
}

TEST(the_qualities_show_the_same_scene) {
    run_ok("for q in low medium high; do " SMALL_OCEAN
           "--quality $q --frames 0 --screenshot $q.png || exit; done");
    assert_between(psnr("low.png", "high.png"), 24, 50);
    assert_between(psnr("medium.png", "high.png"), 27, 50);
}

// A NaN in a shader comes out black.
TEST(the_ends_of_every_range_still_make_a_picture) {
    static const char *const cases[] = {
        "--wind 2 --fetch 1 --chop 0 --foam 0 --clouds 0 --sun-height 90 --visibility 200",
        "--wind 30 --fetch 2000 --chop 2 --foam 4 --clouds 1 --sun-height 0 --visibility 2",
        "--wind 30 --spectrum tma --depth 1 --swell 1 --spreading 0.5 --sun-height 0",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        run_ok(SMALL_OCEAN "--frames 2 --dt 3 --screenshot a.png %s", cases[i]);
        const picture shot = read_png("a.png");
        for (const uint8_t *rgb = shot.rgb; rgb < shot.rgb + 3 * 160 * 90; rgb += 3)
            assert_between(rgb[RED] + rgb[GREEN] + rgb[BLUE], 3, 765);
    }
}

static double setting(const char *name) {
    return report_number(cJSON_GetObjectItem(read_report("r.json"), "settings"), name);
}

TEST(flags_override_the_preset_and_the_quality_in_any_order) {
    run_ok(UNDRAWN "--wind 7 --size 64 --preset storm --quality low");
    assert_between(setting("wind"), 7, 7);
    assert_between(setting("size"), 64, 64);
    assert_between(setting("clouds"), 0.8, 1);
    run_ok(UNDRAWN "--quality medium");
    assert_between(setting("size"), 256, 256);
    assert_between(report_number(read_report("r.json"), "bytes_per_frame") / (256 * 256), 56, 56);
}

TEST(a_fixed_run_is_at_high_quality_on_any_machine) {
    run_ok(UNDRAWN);
    assert_string_equal(report_text(read_report("r.json"), "quality"), "high");
    assert_between(setting("size"), 512, 512);
    assert_null(strstr(said(), "no effect"));
}

TEST(a_flag_that_has_no_effect_is_pointed_out) {
    run_ok(UNDRAWN "--size 64 --spectrum pm --fetch 5");
    assert_contains(said(), "--fetch has no effect");
    run_ok(UNDRAWN "--size 64 --preset classic --chop 1 --dump a.npy");
    assert_contains(said(), "--chop has no effect");
    assert_contains(read_file("a.npy", NULL) + 10, "(1, 64, 64, )");
}

TEST(it_starts_without_any_of_nvidias_libraries) {
    run_ok("ldd \"$(command -v ferry-ocean)\" \"$(command -v ferry-hello)\"");
    assert_contains(printed(), "libkissfft");
    assert_null(strstr(printed(), "libcuda"));
    assert_null(strstr(printed(), "libcufft"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(each_preset_has_its_own_light),
        IN_FOLDER(a_run_repeats_exactly_and_time_and_seed_change_it),
        IN_FOLDER(compute_shaders_and_plain_gl_3_3_draw_the_same),
        IN_FOLDER(the_qualities_show_the_same_scene),
        IN_FOLDER(the_ends_of_every_range_still_make_a_picture),
        IN_FOLDER(flags_override_the_preset_and_the_quality_in_any_order),
        IN_FOLDER(a_fixed_run_is_at_high_quality_on_any_machine),
        IN_FOLDER(a_flag_that_has_no_effect_is_pointed_out),
        IN_FOLDER(it_starts_without_any_of_nvidias_libraries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
