// The CPU's FFTs against direct sums.
#include <complex.h>
#include <math.h>
#include <omp.h>

#include "compute/fft.h"
#include "support/test.h"

enum {
    PLANES = 2,
    MOST = PLANES * 48 * 48
};

// Square and oblong, with each small factor, and with whole and partial strips of columns.
static const int sides[][2] = {{2, 1}, {32, 32}, {42, 10}, {6, 35}};

static float sample(int index) {
    return (float)(index * 7919 % 101) / 50 - 1;
}

static void transform(compute_fft_shape shape, void *from, void *to) {
    void *plan = compute_fft_cpu.create(shape);
    assert_non_null(plan);
    assert_true(compute_fft_cpu.run(plan, from, to, NULL));
    compute_fft_cpu.destroy(plan);
}

// `points` and `waves` both have the shape's pitch.
static void assert_direct_sums(compute_fft_shape shape, int columns, const float complex *points,
                               const float complex *waves) {
    const double sign = shape.kind == COMPUTE_FFT_COMPLEX_INVERSE ? 1 : -1;
    for (int i = 0; i < PLANES * shape.height * columns; i++) {
        const int row = i / columns, kx = i % columns, ky = row % shape.height;
        double complex sum = 0;
        for (int j = 0; j < shape.height * shape.width; j++) {
            const int x = j % shape.width, y = j / shape.width;
            const double turns = (double)kx * x / shape.width + (double)ky * y / shape.height;
            sum += (double complex)points[(row - ky + y) * shape.pitch + x] *
                   cexp(sign * 2 * M_PI * turns * (double complex)I);
        }
        assert_between(cabs(sum - (double complex)waves[row * shape.pitch + kx]), 0, 2e-4);
    }
}

TEST(complex_planes_match_in_place_and_on_any_number_of_threads) {
    for (size_t i = 0; i < 2 * COUNT(sides); i++) {
        const int width = sides[i / 2][0], height = sides[i / 2][1];
        const compute_fft_shape shape = {i % 2 ? COMPUTE_FFT_COMPLEX_INVERSE
                                               : COMPUTE_FFT_COMPLEX_FORWARD,
                                         width, height, PLANES, width + 3};
        float complex points[MOST], waves[MOST];
        for (int j = 0; j < MOST; j++)
            points[j] = waves[j] = sample(j) + sample(MOST + j) * I;
        omp_set_num_threads(1);
        transform(shape, points, waves);
        assert_direct_sums(shape, width, points, waves);
        omp_set_num_threads(3);
        transform(shape, points, points);
        assert_memory_equal(points, waves, sizeof waves);
    }
}

TEST(real_planes_match_and_come_back) {
    for (size_t i = 0; i < COUNT(sides); i++) {
        const int width = sides[i][0], height = sides[i][1];
        compute_fft_shape shape = {COMPUTE_FFT_TO_HALF_PLANES, width, height, PLANES, width + 1};
        float reals[MOST], back[MOST];
        float complex points[MOST], waves[MOST];
        for (int j = 0; j < PLANES * height * width; j++)
            points[j / width * shape.pitch + j % width] = reals[j] = sample(j);
        transform(shape, reals, waves);
        assert_direct_sums(shape, width / 2 + 1, points, waves);
        shape.kind = COMPUTE_FFT_TO_REAL_PLANES;
        transform(shape, waves, back);
        for (int j = 0; j < PLANES * height * width; j++)
            assert_between((double)(back[j] / (float)(width * height) - reals[j]), -1e-5, 1e-5);
    }
}

TEST(a_lone_wave_among_empty_columns_is_found) {
    const compute_fft_shape shape = {COMPUTE_FFT_TO_REAL_PLANES, 64, 4, 1, 33};
    float complex waves[4 * 33] = {[3 * 33 + 31] = I};
    float reals[4 * 64];
    transform(shape, waves, reals);
    for (int i = 0; i < 4 * 64; i++) {
        const int x = i % 64, y = i / 64;
        assert_between((double)reals[i] + 2 * sin(2 * M_PI * (31 * x / 64.0 + 3 * y / 4.0)), -1e-5,
                       1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(complex_planes_match_in_place_and_on_any_number_of_threads),
        cmocka_unit_test(real_planes_match_and_come_back),
        cmocka_unit_test(a_lone_wave_among_empty_columns_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
