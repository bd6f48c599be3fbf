// Configuring with a fake nvcc. With "real", the fake hands its work to the one in FERRY_NVCC.
#include "support/program.h"

#define CONFIGURE "CUDACXX=$PWD/nvcc cmake -S \"$FERRY_SOURCE\" -B build -DFERRY_DEMOS=OFF "

static void fake_nvcc(const char *script) {
    write_file("nvcc", script);
    run_ok("chmod +x nvcc");
}

static void fake_broken_nvcc(void) {
    fake_nvcc("#!/bin/sh\n"
              "case $1 in\n"
              "--version) echo 'nvcc: NVIDIA (R) Cuda compiler driver, release 12.9, V12.9.86' ;;\n"
              "--list-gpu-code) printf 'sm_%s\\n' 75 80 86 87 89 100 90 ;;\n"
              "*) exit 1 ;;\n"
              "esac\n");
}

TEST(a_toolkit_that_cannot_compile_is_named_and_left_out) {
    fake_broken_nvcc();
    run_ok(CONFIGURE);
    assert_contains(printed(), "/nvcc (CUDA 12.9)");
    assert_contains(printed(), "CUDAHOSTCXX");
    assert_contains(printed(), "build/nvcc-test.log");
    run_ok("grep -x Ferry_WITH_CUDA:INTERNAL=OFF build/CMakeCache.txt");
    // So ./run does not ask for the toolkit that is already there.
    run_ok("grep -x 'FERRY_NVCC_FOUND:INTERNAL=.*/nvcc' build/CMakeCache.txt");
    run_ok(CONFIGURE "-DCMAKE_CUDA_COMPILER=\"$PWD/nvcc\"");
    assert_contains(printed(), "/nvcc (CUDA 12.9)");
}

TEST(it_stops_the_configure_if_cuda_is_required) {
    fake_broken_nvcc();
    run_expecting(1, CONFIGURE "-DFERRY_CUDA=ON");
    assert_contains(said(), "CUDAHOSTCXX");
}

static const char *architectures_on(const char *processor) {
    write_file("ask.cmake", "include(\"$ENV{FERRY_SOURCE}/cmake/CudaArchitectures.cmake\")\n"
                            "ferry_default_architectures(./nvcc chosen)\n"
                            "message(\"${chosen}\")\n");
    run_ok("cmake -DCMAKE_SYSTEM_PROCESSOR=%s -P ask.cmake", processor);
    return said();
}

TEST(only_arm_gets_machine_code_for_jetson_orin) {
    fake_broken_nvcc();
    assert_string_equal(architectures_on("aarch64"),
                        "75-real;80-real;87-real;90-real;100-real;100-virtual\n");
    assert_string_equal(architectures_on("x86_64"),
                        "75-real;80-real;90-real;100-real;100-virtual\n");
}

static void wrap_nvcc(const char *header) {
    write_file("first.h", header);
    fake_nvcc("#!/bin/sh\nexec \"$FERRY_NVCC\" -include \"${0%/*}/first.h\" \"$@\"\n");
}

TEST(the_log_has_the_compilers_own_error) {
    wrap_nvcc("#error unsupported_gnu_version\n");
    run_ok(CONFIGURE);
    assert_contains(read_file("build/nvcc-test.log", NULL), "unsupported_gnu_version");
}

// As CUDA 12.9 does with glibc 2.41, it compiles nothing under _GNU_SOURCE.
TEST(a_toolkit_that_clashes_with_glibc_still_builds_the_kernels) {
    wrap_nvcc("#ifdef _GNU_SOURCE\n#error sinpi is declared twice\n#endif\n");
    run_ok("CUDAFLAGS=\"$CUDAFLAGS -DMINE\" " CONFIGURE "-DCMAKE_CUDA_ARCHITECTURES=75");
    run_ok(CONFIGURE "&& grep -x Ferry_WITH_CUDA:INTERNAL=ON build/CMakeCache.txt");
    run_ok("grep '^CMAKE_CUDA_FLAGS:.*-DMINE' build/CMakeCache.txt");
    run_ok("cmake --build build --target ferry_pattern");
}

int main(int argc, char **argv) {
    const struct CMUnitTest fake[] = {
        IN_FOLDER(a_toolkit_that_cannot_compile_is_named_and_left_out),
        IN_FOLDER(it_stops_the_configure_if_cuda_is_required),
        IN_FOLDER(only_arm_gets_machine_code_for_jetson_orin),
    };
    const struct CMUnitTest real[] = {
        IN_FOLDER(the_log_has_the_compilers_own_error),
        IN_FOLDER(a_toolkit_that_clashes_with_glibc_still_builds_the_kernels),
    };
    if (argc > 1 && strcmp(argv[1], "real") == 0)
        return cmocka_run_group_tests(real, NULL, NULL);
    return cmocka_run_group_tests(fake, NULL, NULL);
}
