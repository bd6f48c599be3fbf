// cmocka, and the few assertions that it lacks.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// The exit status that CTest reports as "skipped".
enum {
    TEST_SKIPPED = 77
};

// cmocka calls a group of skipped tests a success. These two make it "skipped".
static inline size_t *test_skips(void) {
    static size_t count;
    return &count;
}

static inline int test_run_group(const char *name, const struct CMUnitTest *tests, size_t count,
                                 CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    *test_skips() = 0;
    const int failures = _cmocka_run_group_tests(name, tests, count, set_up, tear_down);
    return failures == 0 && *test_skips() == count ? TEST_SKIPPED : failures;
}

#undef skip
#define skip() (++*test_skips(), _skip(__FILE__, __LINE__))
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, set_up, tear_down)                                           \
    test_run_group(#tests, tests, COUNT(tests), set_up, tear_down)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" is not in: %s", part, text);                                          \
    } while (0)

// Fails on NaN, which cmocka's own comparison of floats lets pass.
#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        const double measured = (value);                                                           \
        if (!(measured >= (low) && measured <= (high)))                                            \
            fail_msg("%s is %g, outside %g to %g", #value, measured, (double)(low),                \
                     (double)(high));                                                              \
    } while (0)
