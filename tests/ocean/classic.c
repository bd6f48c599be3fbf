// The classic ocean against a direct sum of its waves, and against theory. With "gpu", on a GPU.
#include "sea.h"
#include "support/simulation.h"
#include "support/test.h"

enum {
    SIZE = 64,
    PLANE = SIZE * SIZE,
};

static const double patch = 256, gravity = 9.81;
static const ocean_settings breeze = {.size = SIZE, .wind = 10, .direction = 30};

static simulation open_sea(const ocean_settings *settings, uint32_t seed) {
    const size_t floats = CLASSIC_PLANES * ocean_plane_points(settings);
    return simulation_open((demo_setup){settings, .seed = seed}, floats * sizeof(float), floats);
}

static void simulate(const ocean_settings *settings, uint32_t seed, double dt, int steps,
                     float *frame) {
    simulation ocean = open_sea(settings, seed);
    simulation_run(&ocean, dt, steps);
    memcpy(frame, ocean.state, CLASSIC_PLANES * ocean_plane_points(settings) * sizeof *frame);
    simulation_close(&ocean);
}

// Every travelling wave of the whole plane, added up point by point in double precision.
static void sum_directly(classic_patch sea, double seconds, double heights[SIZE][SIZE]) {
    double cosines[SIZE], sines[SIZE];
    for (int i = 0; i < SIZE; i++)
        cosines[i] = cos(2 * M_PI * i / SIZE), sines[i] = sin(2 * M_PI * i / SIZE);
    for (int nz = 1 - SIZE / 2; nz < SIZE / 2; nz++) {
        for (int nx = 1 - SIZE / 2; nx < SIZE / 2; nx++) {
            if (nx == 0 && nz == 0)
                continue;
            const compute_complex h0 = classic_amplitude(sea, nx, nz);
            const double w = 2 * M_PI * classic_cycles_per_loop(nx, nz) / CLASSIC_LOOP_SECONDS;
            const double re = (double)h0.re * cos(w * seconds) + (double)h0.im * sin(w * seconds);
            const double im = (double)h0.im * cos(w * seconds) - (double)h0.re * sin(w * seconds);
            for (int point = 0; point < PLANE; point++) {
                const int x = point % SIZE, z = point / SIZE;
                const unsigned turn = (unsigned)(nx * x + nz * z) % SIZE;
                heights[z][x] += 2 * (re * cosines[turn] - im * sines[turn]);
            }
        }
    }
}

static void assert_is_the_breeze(const float *frame, double seconds) {
    static float expected[3][SIZE][SIZE];
    double heights[SIZE][SIZE] = {{0}};
    sum_directly(classic_patch_from(&breeze, 5), seconds, heights);
    const double span = 2 * patch / SIZE;
    for (int z = 0; z < SIZE; z++) {
        for (int x = 0; x < SIZE; x++) {
            const int right = (x + 1) % SIZE, left = (x + SIZE - 1) % SIZE;
            const int after = (z + 1) % SIZE, before = (z + SIZE - 1) % SIZE;
            expected[0][z][x] = (float)heights[z][x];
            expected[1][z][x] = (float)((heights[z][right] - heights[z][left]) / span);
            expected[2][z][x] = (float)((heights[after][x] - heights[before][x]) / span);
        }
    }
    for (size_t plane = 0; plane < 3; plane++)
        assert_between(demo_relative_error(frame + plane * PLANE, expected[plane][0], PLANE), 0,
                       2e-6);
}

static void assert_matches_direct_sum(double dt, int steps) {
    static float frame[3 * PLANE];
    simulate(&breeze, 5, dt, steps, frame);
    assert_is_the_breeze(frame, dt * steps);
}

TEST(heights_and_slopes_match_a_direct_dft) {
    assert_matches_direct_sum(0, 1);
    assert_matches_direct_sum(1.0 / 60, 100);
}

TEST(they_still_do_after_a_month) {
    assert_matches_direct_sum(86400.1, 30);
}

// A GPU makes the next spectrum in advance, for a step as long as the last.
TEST(and_after_steps_of_changing_length) {
    static const double steps[] = {0.1, 0.1, 0.1, 0, 0, 0.1, 0.7, 0.7, 0.1};
    simulation ocean = open_sea(&breeze, 5);
    double seconds = 0;
    for (size_t i = 0; i < COUNT(steps); i++) {
        simulation_run(&ocean, steps[i], 1);
        assert_is_the_breeze(ocean.state, seconds += steps[i]);
    }
    simulation_close(&ocean);
}

TEST(frequencies_follow_deep_water_dispersion) {
    for (int n = 1; n <= 2048; n++) {
        const double theory = sqrt(gravity * 2 * M_PI / patch * hypot(n, n - 1));
        const double w = 2 * M_PI * classic_cycles_per_loop(n, 1 - n) / CLASSIC_LOOP_SECONDS;
        assert_between(w / theory, 0.998, 1.002);
    }
}

// The integral of the spectrum is A pi L^2 / 4 downwind, and 7% of that upwind.
TEST(the_variance_of_the_height_is_the_spectrums_integral) {
    const ocean_settings light = {.size = 256, .wind = 7};
    static float frame[3 * 256 * 256];
    const int points = 256 * 256, seeds = 12;
    double variance = 0;
    for (int seed = 0; seed < seeds; seed++) {
        simulate(&light, (uint32_t)seed, 3, 1, frame);
        for (int i = 0; i < points; i++)
            variance += (double)(frame[i] * frame[i]) / (points * seeds);
    }
    const double longest = light.wind * light.wind / gravity;
    assert_between(variance / (1.07 * 0.0081 * longest * longest / 4), 0.94, 1.06);
}

// Where a shape moves along d, it rises where it slopes down along d.
TEST(waves_travel_downwind) {
    static float before[3 * PLANE], after[3 * PLANE];
    for (int degrees = -120; degrees <= 150; degrees += 90) {
        const ocean_settings settings = {.size = SIZE, .wind = 8, .direction = degrees};
        simulate(&settings, 1, 0, 1, before);
        simulate(&settings, 1, 0.05, 1, after);
        double x = 0, z = 0;
        for (int i = 0; i < PLANE; i++) {
            x -= (double)((after[i] - before[i]) * before[PLANE + i]);
            z -= (double)((after[i] - before[i]) * before[2 * PLANE + i]);
        }
        assert_between(atan2(z, x) * 180 / M_PI, degrees - 12, degrees + 12);
    }
}

TEST(a_seed_is_one_sea_at_every_size) {
    static float coarse[3 * PLANE], other[3 * PLANE], fine[12 * PLANE], thinned[PLANE];
    ocean_settings larger = breeze;
    larger.size *= 2;
    simulate(&breeze, 9, 1, 1, coarse);
    simulate(&breeze, 10, 1, 1, other);
    simulate(&larger, 9, 1, 1, fine);
    for (int i = 0; i < PLANE; i++)
        thinned[i] = fine[i / SIZE * 4 * SIZE + i % SIZE * 2];
    assert_between(demo_relative_error(coarse, thinned, PLANE), 0.01, 0.2);
    assert_between(demo_relative_error(coarse, other, PLANE), 1, 2);
}

int main(int argc, char **argv) {
    simulation_choose(argc, argv, &classic_solver);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_and_slopes_match_a_direct_dft),
        cmocka_unit_test(they_still_do_after_a_month),
        cmocka_unit_test(and_after_steps_of_changing_length),
        cmocka_unit_test(frequencies_follow_deep_water_dispersion),
        cmocka_unit_test(the_variance_of_the_height_is_the_spectrums_integral),
        cmocka_unit_test(waves_travel_downwind),
        cmocka_unit_test(a_seed_is_one_sea_at_every_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
