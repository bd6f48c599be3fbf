// ferry-bench with no GPU, and with the argument "double", on the double. No time is judged here.
#include <ferry.h>

#include "support/program.h"

#define QUICK " --headless --seconds 0.001 --kib 64 "

static const cJSON *entry_in(const char *list, const char *route) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, cJSON_GetObjectItem(read_report("r.json"), list)) {
        if (strcmp(report_text(entry, "route"), route) == 0)
            return entry;
    }
    fail_msg("%s is not in %s", route, list);
    return NULL;
}

static void expect_timed(const char *route, double delay) {
    const cJSON *entry = entry_in("results", route);
    assert_true(cJSON_IsTrue(cJSON_GetObjectItem(entry, "verified")));
    assert_between(report_number(entry, "delay_frames"), delay, delay);
    assert_between(report_number(entry, "gb_per_s") * report_number(entry, "us") * 1e3, 65535.9,
                   65536.1);
}

static bool is_reason(const char *name) {
    for (ferry_reason reason = FERRY_REASON_NONE + 1; ferry_reason_name(reason); reason++)
        if (strcmp(ferry_reason_name(reason), name) == 0)
            return true;
    return false;
}

TEST(with_no_gpu_it_times_the_cpu_and_says_why_not_the_rest) {
    run_ok("ferry-bench" QUICK "--json > r.json");
    expect_timed("cpu", 1);
    assert_true(cJSON_IsNull(cJSON_GetObjectItem(entry_in("results", "cpu"), "share_of_link")));
    assert_true(strlen(report_text(entry_in("unavailable", "staged"), "reason")) > 10);
    assert_true(is_reason(report_text(entry_in("unavailable", "staged"), "reason_id")));
    assert_true(is_reason(report_text(entry_in("unavailable", "link"), "reason_id")));
    run_ok("ferry-bench" QUICK "--depth 1 --chart c.svg");
    assert_contains(printed(), "64 KiB");
    assert_contains(printed(), "Unavailable\n  link");
    assert_contains(read_file("c.svg", NULL), ">cpu</text>");
}

// Under this variable Mesa prints what it knows of the CPU to standard output.
TEST(what_a_driver_prints_stays_out_of_the_results) {
    run_ok("GALLIUM_DUMP_CPU=1 ferry-bench --mesa" QUICK "--route cpu --json > r.json");
    assert_contains(said(), "util_cpu_caps");
    assert_null(strstr(read_file("r.json", NULL), "util_cpu_caps"));
    expect_timed("cpu", 1);
}

TEST(bad_requests_are_refused_and_an_old_chart_is_kept) {
    run_expecting(2, "ferry-bench --depth 9");
    run_expecting(2, "ferry-bench --device nonsense");
    run_expecting(2, "ferry-bench --chart -");
    run_expecting(1, "ferry-bench --chart missing/c.svg");
    run_expecting(1, "ferry-bench" QUICK "--route direct");
    run_expecting(1, "echo old > c.svg; ferry-bench" QUICK "--device 0 --chart c.svg");
    assert_string_equal(read_file("c.svg", NULL), "old\n");
}

TEST(each_route_that_the_machine_has_is_timed_at_one_depth) {
    run_ok("BENCH_MACHINE=matched bench_on_double" QUICK "--json > r.json");
    static const char *const routes[] = {"direct",        "imported",      "peer", "staged",
                                         "staged-pinned", "staged-upload", "cpu"};
    for (size_t i = 0; i < COUNT(routes); i++)
        expect_timed(routes[i], 1);
    assert_contains(report_text(entry_in("results", "peer"), "note"), "one GPU");
    expect_timed("link", 0);
    expect_timed("naive", 0);
    assert_string_equal(report_text(entry_in("results", "staged"), "staging"), "mapped");
    assert_string_equal(report_text(entry_in("results", "staged-upload"), "staging"), "upload");
    assert_between(report_number(entry_in("results", "link"), "share_of_link"), 1, 1);

    run_ok("bench_on_double" QUICK "--depth 1 --json > r.json");
    expect_timed("staged", 0);
    assert_string_equal(report_text(entry_in("unavailable", "direct"), "reason_id"),
                        "display-software");
    assert_null(
        strstr(report_text(entry_in("unavailable", "direct"), "reason"), "leave it on auto"));
}

TEST(images_several_channels_and_drawing_are_timed_on_the_same_rows) {
    static const char *const routes[] = {"direct",        "imported",      "peer", "staged",
                                         "staged-pinned", "staged-upload", "cpu"};
    static const char *const flags[] = {"--image", "--channels 4", "--image --channels 8"};
    for (size_t i = 0; i < COUNT(flags); i++) {
        run_ok("BENCH_MACHINE=matched bench_on_double" QUICK "%s --json > r.json", flags[i]);
        expect_timed("naive", 0);
        for (size_t route = 0; route < COUNT(routes); route++)
            expect_timed(routes[route], 1);
    }
    run_expecting(1,
                  "BENCH_MACHINE=lossy bench_on_double" QUICK "--kib 192 --image --route staged");
    assert_contains(printed(), "WRONG");
    run_ok("bench_on_double" QUICK "--draw-ms 1 --route staged-upload --json > r.json");
    assert_between(report_number(read_report("r.json"), "draw_ms"), 1, 1);
    assert_true(
        cJSON_IsNull(cJSON_GetObjectItem(entry_in("results", "staged-upload"), "gb_per_s")));
}

TEST(the_variables_for_route_and_staging_do_not_apply) {
    static const char *const stagings[] = {"upload", "nonsense"};
    for (size_t i = 0; i < COUNT(stagings); i++) {
        run_ok("FERRY_ROUTE=cpu FERRY_STAGING=%s bench_on_double" QUICK
               "--route staged --json > r.json",
               stagings[i]);
        assert_string_equal(report_text(entry_in("results", "staged"), "staging"), "mapped");
    }
}

TEST(frames_that_stop_arriving_are_not_passed_as_fast) {
    static const char *const routes[] = {"link", "naive", "staged"};
    for (size_t i = 0; i < COUNT(routes); i++) {
        run_expecting(
            1, "BENCH_MACHINE=lossy bench_on_double" QUICK "--kib 192 --json --route %s > r.json",
            routes[i]);
        assert_true(cJSON_IsFalse(cJSON_GetObjectItem(entry_in("results", routes[i]), "verified")));
        assert_true(cJSON_IsNull(cJSON_GetObjectItem(entry_in("results", routes[i]), "gb_per_s")));
    }
}

TEST(a_size_that_does_not_fit_is_unavailable) {
    run_ok("BENCH_MACHINE=small bench_on_double" QUICK "--kib 2048 --json > r.json");
    assert_between(report_number(entry_in("unavailable", "staged"), "bytes"), 2 << 20, 2 << 20);
    assert_string_equal(report_text(entry_in("unavailable", "staged"), "reason_id"),
                        "out-of-memory");
}

TEST(a_run_that_times_nothing_fails_and_keeps_the_old_chart) {
    run_expecting(1, "echo old > c.svg; BENCH_MACHINE=small bench_on_double" QUICK
                     "--kib 2048 --route staged --json --chart c.svg > r.json");
    assert_contains(said(), "no route has a time");
    assert_between(report_number(entry_in("unavailable", "staged"), "bytes"), 2 << 20, 2 << 20);
    assert_string_equal(read_file("c.svg", NULL), "old\n");
    run_ok("bench_on_double" QUICK "--route link");
}

TEST(a_gpus_name_stays_text) {
    run_ok("bench_on_double" QUICK "--json --chart c.svg > r.json");
    assert_string_equal(report_text(read_report("r.json"), "compute"), "A <\"GPU\"> & co\x01");
    assert_contains(read_file("c.svg", NULL), "A &#60;\"GPU\"&#62; &#38; co\\x01");
}

int main(int argc, char **argv) {
    const struct CMUnitTest plain[] = {
        IN_FOLDER(with_no_gpu_it_times_the_cpu_and_says_why_not_the_rest),
        IN_FOLDER(what_a_driver_prints_stays_out_of_the_results),
        IN_FOLDER(bad_requests_are_refused_and_an_old_chart_is_kept),
    };
    const struct CMUnitTest on_the_double[] = {
        IN_FOLDER(each_route_that_the_machine_has_is_timed_at_one_depth),
        IN_FOLDER(images_several_channels_and_drawing_are_timed_on_the_same_rows),
        IN_FOLDER(the_variables_for_route_and_staging_do_not_apply),
        IN_FOLDER(frames_that_stop_arriving_are_not_passed_as_fast),
        IN_FOLDER(a_size_that_does_not_fit_is_unavailable),
        IN_FOLDER(a_run_that_times_nothing_fails_and_keeps_the_old_chart),
        IN_FOLDER(a_gpus_name_stays_text),
    };
    return argc > 1 && strcmp(argv[1], "double") == 0
               ? cmocka_run_group_tests(on_the_double, NULL, NULL)
               : cmocka_run_group_tests(plain, NULL, NULL);
}
