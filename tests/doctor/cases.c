// The case files, and the example machines.
#include <glob.h>
#include <stdio.h>

#include "doctor/fixture.h"

static bool has_word(const char *list, const char *word) {
    char padded[4096], wanted[128];
    snprintf(padded, sizeof padded, ",%s,", list);
    snprintf(wanted, sizeof wanted, ",%s,", word);
    return strstr(padded, wanted) != NULL;
}

static const char *findings_fault(const cJSON *expect, const cJSON *report) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, item_at(expect, "findings")) {
        if (!finding_in(report, item->valuestring))
            return "a finding is missing";
    }
    cJSON_ArrayForEach(item, item_at(expect, "absent")) {
        if (finding_in(report, item->valuestring))
            return "a finding is false";
    }
    cJSON_ArrayForEach(item, item_at(report, "findings")) {
        const bool loud = strcmp(text_at(item, "severity"), "info") != 0;
        if (loud && (item_at(expect, "quiet") || !*text_at(item, "fix")))
            return "an alarm is false, or offers no fix";
    }
    return NULL;
}

static const char *fault(const cJSON *expect, const cJSON *report) {
    static const char *const same[][2] = {
        {"visible", "visible"}, {"cuda_init", "cuda_init"}, {"compute", "plan.compute"}};
    for (size_t i = 0; i < COUNT(same); i++) {
        const cJSON *expected = item_at(expect, same[i][0]);
        if (expected && !cJSON_Compare(expected, item_at(report, same[i][1]), true))
            return same[i][0];
    }
    if (item_at(expect, "exit") && report_number(expect, "exit") != printed()[0] - '0')
        return "exit";
    if (item_at(expect, "route") &&
        !has_word(joined(item_at(expect, "route"), ""), text_at(report, "plan.route")))
        return "route";
    return findings_fault(expect, report);
}

static void check_cases(const char *path, int count) {
    const cJSON *cases = item_at(read_report(path), "cases"), *next = NULL;
    assert_int_equal(cJSON_GetArraySize(cases), count);
    cJSON_ArrayForEach(next, cases) {
        char flags[256];
        snprintf(flags, sizeof flags, "%s %s", text_at(next, "args.0"), text_at(next, "args.1"));
        write_file("machine.json", cJSON_Print(item_at(next, "machine")));
        const cJSON *report = consult("ferry-doctor --machine machine.json", flags);
        const char *wrong = fault(item_at(next, "expect"), report);
        if (wrong)
            fail_msg("%s: %s\n%s", text_at(next, "name"), wrong, cJSON_Print(report));
    }
}

TEST(the_invented_machines_get_the_expected_diagnosis) {
    check_cases(FERRY_SOURCE "/tests/doctor/cases/machines.json", 27);
}

TEST(the_rules_give_the_real_drivers_answers) {
    check_cases(FERRY_SOURCE "/tests/doctor/cases/visible-devices.json", 72);
}

TEST(each_example_is_marked_as_invented_or_holds_a_real_drivers_answer) {
    glob_t found = {0};
    assert_int_equal(glob(FERRY_SOURCE "/examples/machines/*.json", 0, NULL, &found), 0);
    int recorded = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const cJSON *machine = read_report(found.gl_pathv[i]);
        write_file("machine.json", read_file(found.gl_pathv[i], NULL));
        const cJSON *report = consult("ferry-doctor --machine machine.json", "--save again.json");
        const bool real = cJSON_IsTrue(item_at(report, "driver_asked"));
        assert_true(real != cJSON_IsTrue(item_at(machine, "invented")));
        assert_true(real == cJSON_IsTrue(item_at(report, "plan.proven")));
        assert_null(finding_in(report, "prediction-differs"));
        assert_true(cJSON_Compare(report, consult("ferry-doctor --machine again.json", ""), true));
        recorded += real;
    }
    globfree(&found);
    assert_true(recorded >= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_invented_machines_get_the_expected_diagnosis),
        IN_FOLDER(the_rules_give_the_real_drivers_answers),
        IN_FOLDER(each_example_is_marked_as_invented_or_holds_a_real_drivers_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
