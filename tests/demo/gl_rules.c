// The demos against GL's rules, by both kinds of pass, and the debug context that tests run in.
#include "display/gl.h"
#include "support/program.h"

#define BRIEFLY "--window 33x17 --frames 2 --report r.json"

static const char *const demos[] = {
    "ferry-ocean --size 64",   "ferry-ocean --size 64 --preset classic",
    "ferry-nbody --size 64",   "ferry-fluid --size 32",
    "ferry-bloom --size 32",   "ferry-surface --size 16",
    "ferry-fractal --size 16",
};

static void assert_keeps_rules(const char *environment, const char *demo, const char *flags,
                               bool compute) {
    run_ok("%s" ON_STRICT_GL "%s " BRIEFLY
           " --screenshot s.png %s 2>log; status=$?; sort -u log >&2; exit $status",
           environment, demo, flags);
    if (strstr(said(), "strict_gl: broke") || strstr(said(), "so this run is headless"))
        fail_msg("%s %s said:\n%s", demo, flags, said());
    assert_int_equal(strstr(said(), "strict_gl: dispatch") != NULL, compute);
    assert_string_equal(report_text(read_report("r.json"), "passes"),
                        compute ? "compute" : "fragment");
}

TEST(high_quality_takes_compute_passes_and_they_keep_the_rules) {
    for (size_t i = 0; i < COUNT(demos); i++)
        assert_keeps_rules("", demos[i], "--headless", true);
}

TEST(a_window_has_compute_passes_too) {
    assert_keeps_rules("", "ferry-fluid --size 32", "", true);
}

TEST(gl_3_3_takes_fragment_passes_and_they_keep_the_rules) {
    for (size_t i = 0; i < COUNT(demos); i++)
        assert_keeps_rules(ON_PLAIN_GL, demos[i], "--headless", false);
    assert_keeps_rules(ON_PLAIN_GL, "ferry-fluid --size 32", "", false);
}

TEST(extensions_do_not_stand_in_for_gl_4_3) {
    assert_keeps_rules("MESA_GL_VERSION_OVERRIDE=4.2 ", "ferry-fluid --size 32", "--headless",
                       false);
}

TEST(a_lower_quality_takes_fragment_passes_and_no_drawing_takes_none) {
    assert_keeps_rules("", "ferry-fluid --size 32", "--headless --quality medium", false);
    run_ok("ferry-fluid --size 32 --draw none " BRIEFLY);
    assert_true(cJSON_IsNull(cJSON_GetObjectItem(read_report("r.json"), "passes")));
}

#define SMALL_RUN ON_STRICT_GL "ferry-fluid --size 32 " BRIEFLY

// Nothing here sets FERRY_GL_DEBUG=1: every test must have it already.
TEST(an_error_that_only_the_debug_context_sees_fails_the_run) {
    static const char *const ways[] = {SMALL_RUN, SMALL_RUN " --headless", ON_PLAIN_GL SMALL_RUN,
                                       ON_PLAIN_GL SMALL_RUN " --headless"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        run_expecting(1, "rm -f r.json; STRICT_GL_ERROR=1 %s", ways[i]);
        assert_contains(said(), "GL reports an error: GL_INVALID_ENUM");
        assert_between(report_number(read_report("r.json"), "frames"), 2, 2);
    }
    run_ok("FERRY_GL_DEBUG=0 STRICT_GL_ERROR=1 " SMALL_RUN);
    run_ok("unset FERRY_GL_DEBUG; STRICT_GL_ERROR=1 " SMALL_RUN);
}

TEST(undefined_behaviour_fails_it_and_advice_does_not) {
    run_expecting(1, "STRICT_GL_MESSAGE=%d " SMALL_RUN, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR);
    assert_contains(said(), "GL reports undefined behaviour: a test's message");
    static const int harmless[] = {GL_DEBUG_TYPE_PERFORMANCE, GL_DEBUG_TYPE_OTHER};
    for (size_t i = 0; i < COUNT(harmless); i++) {
        run_ok("STRICT_GL_MESSAGE=%d " SMALL_RUN, harmless[i]);
        assert_null(strstr(said(), "a test's message"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(high_quality_takes_compute_passes_and_they_keep_the_rules),
        IN_FOLDER(a_window_has_compute_passes_too),
        IN_FOLDER(gl_3_3_takes_fragment_passes_and_they_keep_the_rules),
        IN_FOLDER(extensions_do_not_stand_in_for_gl_4_3),
        IN_FOLDER(a_lower_quality_takes_fragment_passes_and_no_drawing_takes_none),
        IN_FOLDER(an_error_that_only_the_debug_context_sees_fails_the_run),
        IN_FOLDER(undefined_behaviour_fails_it_and_advice_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
