// stress_gpu mixed|matched [FRAMES [ROUTE]]: every route on a real GPU, drawn by Mesa or by itself.
#include "library/stress.h"
#include "support/context.h"
#include "support/gpu.h"

static long frames = 100000;

TEST(cpu) {
    stress_route("cpu", frames);
}

TEST(staged) {
    stress_route("staged", frames);
}

TEST(staged_by_upload) {
    setenv("FERRY_STAGING", "upload", 1);
    stress_route("staged", frames);
    unsetenv("FERRY_STAGING");
}

TEST(staged_by_pinning) {
    if (!GLEW_AMD_pinned_memory)
        skip();
    setenv("FERRY_STAGING", "pinned", 1);
    stress_route("staged", frames);
    unsetenv("FERRY_STAGING");
}

TEST(direct) {
    stress_route("direct", frames);
}

TEST(imported) {
    stress_route("imported", frames);
}

TEST(peer) {
    stress_route("peer", frames);
}

int main(int argc, char **argv) {
    const bool matched = argc > 1 && strcmp(argv[1], "matched") == 0;
    if (argc > 2)
        frames = strtol(argv[2], NULL, 10);
    if (argc > 3)
        cmocka_set_test_filter(argv[3]);
    const int device = gpu_or_skip();
    context_open(matched ? device : -1);
    const struct CMUnitTest on_mesa[] = {cmocka_unit_test(cpu), cmocka_unit_test(staged),
                                         cmocka_unit_test(staged_by_pinning),
                                         cmocka_unit_test(staged_by_upload)};
    // Mesa finishes a copy before it returns, so only here would a missing fence show on `staged`.
    const struct CMUnitTest on_the_gpu[] = {cmocka_unit_test(direct), cmocka_unit_test(imported),
                                            cmocka_unit_test(peer), cmocka_unit_test(staged),
                                            cmocka_unit_test(staged_by_upload)};
    const int failures = matched ? cmocka_run_group_tests(on_the_gpu, NULL, NULL)
                                 : cmocka_run_group_tests(on_mesa, NULL, NULL);
    context_close();
    return failures != 0;
}
