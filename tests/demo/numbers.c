// The shell's arithmetic: medians and errors.
#include <math.h>

#include "base/samples.h"
#include "demo/solver.h"
#include "support/test.h"

TEST(the_median_ignores_an_outlier) {
    ferry_samples samples = {0};
    assert_true(isnan(ferry_samples_median(&samples)));
    static const double values[] = {900, 2, 1, 3};
    for (size_t i = 0; i < COUNT(values); i++)
        ferry_samples_add(&samples, values[i]);
    assert_between(ferry_samples_median(&samples), 2.5, 2.5);
}

TEST(the_median_of_a_long_run_covers_all_of_it) {
    ferry_samples samples = {0};
    for (int i = 0; i < 1000000; i++)
        ferry_samples_add(&samples, i);
    assert_between(ferry_samples_median(&samples), 499000, 501000);
}

TEST(the_error_is_relative_and_never_hides_a_nan) {
    const float reference[] = {3, 4}, near[] = {3, 4.5F}, broken[] = {3, NAN}, zeros[] = {0, 0};
    assert_between(demo_relative_error(near, reference, 2), 0.0999, 0.1001);
    assert_between(demo_relative_error(zeros, zeros, 2), 0, 0);
    assert_true(isinf(demo_relative_error(near, zeros, 2)));
    assert_true(isnan(demo_relative_error(broken, reference, 2)));
    assert_true(isnan(demo_relative_error(broken, broken, 2)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_ignores_an_outlier),
        cmocka_unit_test(the_median_of_a_long_run_covers_all_of_it),
        cmocka_unit_test(the_error_is_relative_and_never_hides_a_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
