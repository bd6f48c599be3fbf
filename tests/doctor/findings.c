// Each finding fires on one machine, and not on one that is nearly the same. With the argument
// "live" the machines are staged and probed; otherwise they are read from files.
#include "doctor/fixture.h"

#define VISIBLE(value) "'env': {'CUDA_VISIBLE_DEVICES': '" value "'}"
#define IN_JOB(value) "'env': {'SLURM_JOB_ID': '7', 'CUDA_VISIBLE_DEVICES': '" value "'}"
#define DRAWN_BY(vendor, name)                                                                     \
    "'gl': {'vendor': '" vendor "', 'renderer': '" name "', 'uuid': null}"
#define INTEL DRAWN_BY("Intel", "Mesa Intel(R) Xe")
#define TURING_DRAWS "'gl': {'renderer': 'Turing/PCIe/SSE2', 'uuid': '" TURING "'}"
#define FROM_ZERO "GPU-0a220000-0000-4000-8000-00000000000b"
#define HEADLESS "'gl': null, 'os': {'session': 'none'}"
#define CONTAINER "'gl': null, 'os': {'session': 'none', 'container': true}"
#define SWAPPED "'gpus': {'0': {'cuda_index': 1}, '1': {'cuda_index': 0}}"
#define BOTH(keys) "'gpus': {'0': {" keys "}, '1': {" keys "}}"
#define NO_GPUS "'gpus': [], " HEADLESS
#define CARD(id, module)                                                                           \
    "'cards': [{'pci': '0000:65:00.0', 'device_id': " #id ", 'module': '" module "'}]"
#define KEPLER_CARD(module) CARD(4747, module)
#define AMPERE_CARD(module) CARD(8710, module)
#define LIBRARIES(name, first, second)                                                             \
    "'libraries': [{'name': '" name "', 'version': '" first "', 'path': '/a/lib" name ".so.9'}, "  \
    "{'name': '" name "', 'version': '" second "', 'path': '/b/lib" name ".so.9'}]"
#define ANSWERED(visible)                                                                          \
    "'observed': {'env': {'CUDA_VISIBLE_DEVICES': '0'}, 'cuda_init': 0, 'visible': [" visible "]}"
#define TRIED(keys)                                                                                \
    "'proof': {'planned_route': 'direct', 'planned_compute': '" HOPPER "', " keys "}"
#define LAUNCH_FAILS(code)                                                                         \
    "'gpus': {'0': {'fake_launch_error': " #code "}}," TRIED(                                      \
        "'route': 'staged', 'compute': '" TURING "', 'passed_over': 'it failed, error " #code "'")

typedef struct pair {
    const char *id;
    const char *severity;
    const char *says; // in the message, the advice or the fix
    const char *fires;
    const char *does_not;
    const char *flags;
} pair;

// clang-format off
static const pair pairs[] = {
    {"visible-disabled", "info", "on purpose", VISIBLE(""), VISIBLE(" ")},
    {"visible-none", "error", "=" TURING, VISIBLE("2"), VISIBLE("-1")},
    {"visible-none", "error", "DEVICES=-1", VISIBLE("None"), VISIBLE("")},
    {"visible-none", "error", "DEVICES=-1", VISIBLE("-2"), ""},
    {"visible-junk", "warning", "=" HOPPER "\"", VISIBLE("0 # not 1"), ""},
    {"visible-junk", "warning", "=" HOPPER,
     VISIBLE("GPU-0") ", 'gpus': {'1': {'uuid': '" FROM_ZERO "'}}",
     VISIBLE("GPU-0a") ", 'gpus': {'1': {'uuid': '" FROM_ZERO "'}}"},
    {"visible-truncated", "warning", "=" HOPPER "," TURING, VISIBLE("0,x,1"), VISIBLE("0,1,")},
    {"visible-junk", "warning", "=" HOPPER "," TURING, VISIBLE("0-1"), VISIBLE("0,1")},
    {"visible-junk", "warning", "carriage return", VISIBLE("0\\r"), VISIBLE("00")},
    {"visible-junk", "warning", "Slurm gives", IN_JOB("0;1"), IN_JOB("0,1")},
    {"visible-duplicate", "error", "error 101", VISIBLE("1,0,1"), VISIBLE("1,0,2,1")},
    {"visible-ambiguous", "error", "more than one", VISIBLE("GPU-aa"), VISIBLE("GPU-aa1")},
    {"order-invalid", "error", "=PCI_BUS_ID",
     "'env': {'CUDA_DEVICE_ORDER': 'pci_bus_id'}", "'env': {'CUDA_DEVICE_ORDER': 'PCI_BUS_ID'}"},
    {"order-differs", "warning", "means Turing", SWAPPED "," VISIBLE("0"), SWAPPED "," VISIBLE(HOPPER)},
    {"order-differs", "info", "=PCI_BUS_ID", SWAPPED, SWAPPED ", 'env': {'CUDA_DEVICE_ORDER': 'PCI_BUS_ID'}"},
    {"variable-misnamed", "warning", "DEVICES=" TURING,
     "'env': {'CUDA_VISIBLE_DEVICE': '1'}", "'env': {'ROCR_VISIBLE_DEVICES': '1'}"},
    {"variable-misnamed", "warning", "Slurm gives", "'env': {'SLURM_JOB_ID': '7', 'CUDA_VISIBLE_DEVICE': '-1'}", "'env': {'MUSA_VISIBLE_DEVICES': '1'}"},
    {"order-differs", "warning", "leaves out", VISIBLE("0") ", 'gpus': {'0': {'cuda_unlisted': true, 'cuda_index': null}, '1': {'cuda_index': 0}}", ""},
    {"variable-misnamed", "warning", "no container",
     "'env': {'NVIDIA_VISIBLE_DEVICES': '1'}", CONTAINER ", 'env': {'NVIDIA_VISIBLE_DEVICES': '1'}"},
    {"scheduler-no-gpu", "error", "srun --gres=gpu:1", IN_JOB("NoDevFiles"), IN_JOB("0")},
    {"scheduler-no-gpu", "error", "request_gpus=1",
     NO_GPUS "," AMPERE_CARD("nvidia") ", 'env': {'_CONDOR_SLOT': '1'}", NO_GPUS "," AMPERE_CARD("nvidia")},
    {"container-renumbered", "error", "=" HOPPER "," TURING,
     CONTAINER ", 'env': {'NVIDIA_VISIBLE_DEVICES': '4,6', 'CUDA_VISIBLE_DEVICES': '4,6'}",
     CONTAINER ", 'env': {'NVIDIA_VISIBLE_DEVICES': '4,6', 'CUDA_VISIBLE_DEVICES': '0,1'}"},
    {"container-renumbered", "error", "from 0",
     CONTAINER ", 'env': {'NVIDIA_VISIBLE_DEVICES': '" HOPPER "," TURING "', 'CUDA_VISIBLE_DEVICES': '5'}",
     CONTAINER ", 'env': {'NVIDIA_VISIBLE_DEVICES': '4,6', 'CUDA_VISIBLE_DEVICES': '5'}"},

    {"display-other-vendor", "warning", "__NV_PRIME_RENDER_OFFLOAD=1", INTEL, INTEL ", 'gpus': []"},
    {"display-software", "warning", "llvmpipe", DRAWN_BY("Mesa", "llvmpipe (LLVM 15)"), INTEL},
    {"display-none", "info", "no display", HEADLESS, INTEL},
    {"display-none", "warning", "--headless", "'gl': null", ""},
    {"display-hidden", "warning", "=" TURING "," HOPPER, VISIBLE("1"), VISIBLE("0")},
    {"display-hidden", "warning", "--headless", IN_JOB("1"), IN_JOB("1,0")},
    {"display-hidden", "info", "anyway", TURING_DRAWS "," VISIBLE("0") ", 'gpus': {'1': {'capability': '6.1'}}", ""},
    {"display-slower", "warning", "3 times", TURING_DRAWS, TURING_DRAWS ", 'gpus': {'1': {'sms': 50}}"},
    {"display-slower", "warning", "3 times", TURING_DRAWS, TURING_DRAWS ", 'env': {'FERRY_DEVICE': '1'}"},
    {"display-slower", "warning", "3 times", TURING_DRAWS, TURING_DRAWS ", 'gpus': {'0': {'compute_mode': 'exclusive', 'processes': 1}}"},
    {"display-watchdog", "info", "702", "'gpus': {'0': {'watchdog': true}}", BOTH("'watchdog': false")},
    {"wsl-no-interop", "warning", "304", INTEL ", 'os': {'kind': 'wsl2'}", INTEL},
    {"container-no-graphics", "warning", "NVIDIA_DRIVER_CAPABILITIES=all",
     CONTAINER ", 'egl_vendors': ['mesa']",
     CONTAINER ", 'egl_vendors': ['mesa'], 'env': {'NVIDIA_DRIVER_CAPABILITIES': 'compute,graphics'}"},
    {"egl-vendor-missing", "warning", "10_nvidia.json", "'egl_vendors': ['mesa']", "'egl_vendors': ['nvidia']"},
    {"egl-vendor-missing", "warning", "_DIRS limits it",
     "'egl_vendors': ['mesa'], 'env': {'__EGL_VENDOR_LIBRARY_DIRS': '/usr/share/glvnd/egl_vendor.d'}", ""},
    {"mig-no-graphics", "info", "--draw none",
     HEADLESS "," VISIBLE("MIG-cc") ", 'gpus': {'0': {'mig': [{'uuid': 'MIG-cc110000-0000-4000-8000-00000000000c', 'sms': 16}]}}",
     HEADLESS "," VISIBLE("1") ", 'gpus': {'0': {'mig': [{'uuid': 'MIG-cc110000-0000-4000-8000-00000000000c', 'sms': 16}]}}"},
    {"mig-no-instance", "error", "-i 0,1 -mig 0",
     HEADLESS "," BOTH("'mig_mode': true, 'cuda_index': null"),
     "'gpus': {'1': {'mig_mode': true, 'cuda_index': null}}"},

    {"driver-missing", "info", "CPU", NO_GPUS ", 'driver': null", NO_GPUS},
    {"driver-missing", "error", "ubuntu-drivers",
     "'gpus': [], 'gl': null, 'driver': null, 'os': {'distribution': 'ubuntu'}," AMPERE_CARD(""), AMPERE_CARD("")},
    {"driver-missing", "error", "branch 470", NO_GPUS ", 'driver': null," KEPLER_CARD(""), ""},
    {"driver-missing", "error", "lspci -k",
     NO_GPUS ", 'driver': {'kernel_module': '', 'init': 100}," AMPERE_CARD("NovaCore"), ""},
    {"driver-missing", "error", "nouveau",
     NO_GPUS ", 'driver': {'kernel_module': '', 'init': 100}," AMPERE_CARD("nouveau"),
     NO_GPUS "," AMPERE_CARD("nvidia")},
    {"driver-stub", "error", "LD_LIBRARY_PATH", "'driver': {'stub': true}", ""},
    {"driver-stub", "error", "export LD_PRELOAD", "'driver': {'stub': true}, 'env': {'LD_PRELOAD': '/stubs/libcuda.so'}", ""},
    {"driver-too-old", "warning", "error 35", "'driver': {'cuda': '11.4'}", "'driver': {'cuda': '14.1'}"},
    {"driver-too-old", "warning", "after branch 470", "'driver': {'cuda': '11.4'}," BOTH("'capability': '3.7'"), ""},
    {"driver-mismatch", "error", "580.95.05 and 580.82.07", "'driver': {'kernel_module': '580.82.07'}",
     "'driver': {'kernel_module': '535.54.03', 'init': 0}"}, // forward compatibility
    {"driver-not-ready", "error", "fabricmanager", "'driver': {'init': 802}", "'driver': {'init': 803}"},
    {"driver-failed", "error", "nvidia_uvm", "'driver': {'init': 999}", "'driver': {'init': 802}"},
    {"driver-hung", "error", "cuda probe crashed", "'failed_probes': [{'probe': 'cuda', 'how': 'crashed'}]", ""},
    {"driver-hung", "warning", "egl probe crashed", "'failed_probes': [{'probe': 'egl', 'how': 'crashed'}]", ""},
    {"device-permission", "error", "/dev/nvidiactl",
     "'driver': {'init': 100}, 'denied_nodes': ['/dev/nvidiactl']", "'driver': {'init': 100}"},

    {"gpu-unsupported", "warning", "CUDA 12.9, and the last driver branch is R580",
     "'gpus': {'1': {'capability': '7.0'}}", "'gpus': {'1': {'capability': '7.0'}}," VISIBLE("0")},
    {"gpu-unsupported", "warning", "ARCHITECTURES=90;86",
     "'gpus': {'1': {'capability': '8.6'}}", "'gpus': {'1': {'capability': '12.0'}}"}, // by PTX
    {"gpu-unsupported", "warning", "CUDA 11.8, and the last driver branch is R470",
     KEPLER_CARD(""), AMPERE_CARD("")},
    {"gpu-unsupported", "warning", "ARCHITECTURES=90;75", LAUNCH_FAILS(209), LAUNCH_FAILS(46)},
    {"gpu-unsupported", "warning", "error 222", LAUNCH_FAILS(222), LAUNCH_FAILS(999)},
    {"gpu-busy", "warning", "Wait", LAUNCH_FAILS(2), LAUNCH_FAILS(209)},
    {"route-failed", "warning", "error 999", LAUNCH_FAILS(999), LAUNCH_FAILS(46)},
    {"gpu-prohibited", "warning", "-i 1 -c DEFAULT",
     "'gpus': {'1': {'compute_mode': 'prohibited'}}", BOTH("'compute_mode': 'exclusive'")},
    {"gpu-prohibited", "error", "-i 0,1 -c DEFAULT", BOTH("'compute_mode': 'prohibited'"), ""},
    {"gpu-busy", "error", "exclusive", BOTH("'compute_mode': 'exclusive', 'processes': 1"), BOTH("'processes': 1")},
    {"gpu-busy", "warning", "512 MiB", BOTH("'free_mib': 100"), BOTH("'free_mib': 1000")},
    {"gpu-busy", "warning", "is busy",
     "'gpus': {'0': {'fake_busy': true}}," TRIED("'route': 'staged', 'compute': '" TURING "', 'passed_over': 'it is busy, error 46'"),
     TRIED("'route': 'direct', 'compute': '" HOPPER "'")},

    {"request-unmet", "error", "--device 0", VISIBLE("0"), VISIBLE("0,1"), "--device 1"},
    {"request-unmet", "error", "could not be tried", "'failed_probes': [{'probe': 'egl', 'how': 'crashed'}]", "", "--device 0"},
    {"request-unmet", "error", "FERRY_ROUTE=auto", "'env': {'FERRY_ROUTE': 'bogus'}", "", "--device 0"},
    {"request-unmet", "error", "=" HOPPER, "", VISIBLE("1"), "--expect-gpus 1"},
    {"request-unmet", "warning", "FERRY_ROUTE is direct",
     INTEL ", 'env': {'FERRY_ROUTE': 'direct'}", "'env': {'FERRY_ROUTE': 'direct'}"},
    {"route-failed", "warning", "fall back",
     "'fake': {'refuses_interop': true}," TRIED("'route': 'staged', 'compute': '" HOPPER "', 'fell_back': 'it failed'"),
     TRIED("'route': 'direct', 'compute': '" HOPPER "'")},
    {"prediction-differs", "warning", "It gives " HOPPER "," TURING,
     VISIBLE("0") ", 'fake': {'ignores_variable': true}," ANSWERED("'" HOPPER "', '" TURING "'"),
     VISIBLE("0") "," ANSWERED("'" HOPPER "'")},
    {"library-conflict", "warning", "gets the first",
     LIBRARIES("cudnn", "9.1.0", "9.8.0"), LIBRARIES("cudnn", "9.1.0", "9.1.0")},
    {"library-conflict", "info", "own major", LIBRARIES("cudart", "11.8.89", "12.4.127"), ""},
    {"library-conflict", "warning", "libcufft", LIBRARIES("cufft", "11.0.2", "11.2.1"), ""},
    {"library-conflict", "info", "whether they differ", LIBRARIES("cudnn", "9", "9.8.0"), ""},
};
// clang-format on

static bool live;

static void check_every_fix(const cJSON *machine, const cJSON *report) {
    const bool in_job =
        item_at(machine, "env.SLURM_JOB_ID") || item_at(machine, "env._CONDOR_SLOT");
    const cJSON *finding = NULL;
    cJSON_ArrayForEach(finding, item_at(report, "findings")) {
        const char *fix = report_text(finding, "fix");
        assert_true(*fix || strcmp(report_text(finding, "severity"), "info") == 0);
        assert_null(strchr(fix, '\n'));
        assert_false(in_job && (strstr(fix, "unset") || strstr(fix, "CUDA_VISIBLE_DEVICES=")));
        write_file("fix.sh", fix);
        run_ok("sh -n fix.sh");
    }
}

static const cJSON *examine(const char *changes, const char *flags) {
    const cJSON *machine = write_machine(changes);
    if (live)
        stage_machine(machine);
    const cJSON *report = consult(live ? "./staged --save saved.json"
                                       : "ferry-doctor --machine machine.json --save saved.json",
                                  flags);
    const cJSON *again = consult("ferry-doctor --machine saved.json", flags);
    static const char *const keys[] = {"id", "severity"};
    for (size_t i = 0; i < COUNT(keys); i++)
        assert_string_equal(joined(item_at(report, "findings"), keys[i]),
                            joined(item_at(again, "findings"), keys[i]));
    assert_string_equal(text_at(report, "plan.route"), text_at(again, "plan.route"));
    check_every_fix(machine, report);
    return report;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Lines that need root, a scheduler, a browser or NVIDIA's tools have only their syntax checked.
static void run_fix(const cJSON *finding, const char *flags) {
    const char *id = text_at(finding, "id"), *fix = text_at(finding, "fix");
    // The staged driver and renderer ignore the loader's variables. load_path.c has the real ones.
    const bool heeded = strcmp(id, "driver-stub") != 0 && !strstr(fix, "__GLX_VENDOR");
    const bool sets_variables = starts_with(fix, "export ") || starts_with(fix, "unset ");
    write_file("fix.sh", fix);
    if (sets_variables && heeded) {
        const cJSON *after = finding_in(consult("FIX='. ./fix.sh' ./staged", flags), id);
        if (after && strcmp(text_at(after, "fix"), fix) == 0)
            fail_msg("%s stays after %s", id, fix);
    } else if (sets_variables) {
        run_ok(". ./fix.sh");
    } else if (starts_with(fix, "ferry-doctor ")) {
        assert_null(finding_in(consult("./staged", strchr(fix, ' ')), "request-unmet"));
    } else if (starts_with(fix, "ferry-")) {
        run_ok("%s --help", fix);
    } else if (starts_with(fix, "grep ")) {
        run_ok("echo CUDA_VISIBLE_DEVICES=0 > job.sh; HOME=$PWD sh fix.sh | grep job.sh:1");
    }
}

static void check_pair(const pair *test) {
    const char *flags = test->flags ? test->flags : "";
    const cJSON *report = examine(test->fires, flags);
    const cJSON *finding = finding_in(report, test->id);
    if (!finding || strcmp(text_at(finding, "severity"), test->severity) != 0 ||
        !strstr(cJSON_Print(finding), test->says))
        fail_msg("no %s %s with \"%s\" for %s:\n%s", test->severity, test->id, test->says,
                 test->fires, cJSON_Print(item_at(report, "findings")));
    if (strcmp(test->id, "prediction-differs") != 0 && finding_in(report, "prediction-differs"))
        fail_msg("the prediction is wrong for %s", test->fires);
    if (live)
        run_fix(finding, flags);
    // The healthy machine has a test of its own.
    if (*test->does_not && finding_in(examine(test->does_not, flags), test->id))
        fail_msg("a false %s for %s", test->id, test->does_not);
}

TEST(a_healthy_machine_has_no_findings) {
    const cJSON *report = examine("", "--strict");
    assert_string_equal(joined(item_at(report, "findings"), "id"), "");
    assert_string_equal(text_at(report, "plan.route"), "direct");
    assert_true(live == cJSON_IsTrue(item_at(report, "plan.proven")));
}

TEST(each_finding_fires_where_it_should_and_only_there) {
    for (size_t i = 0; i < COUNT(pairs); i++)
        check_pair(&pairs[i]);
}

TEST(a_fix_runs_the_programs_beside_the_doctor) {
    write_machine("'gl': null");
    run_ok("mkdir 'my bin' && cp \"$(command -v ferry-doctor)\" 'my bin'");
    const cJSON *report = consult("'my bin/ferry-doctor' --machine machine.json", "");
    assert_non_null(
        strstr(text_at(finding_in(report, "display-none"), "fix"), "'my bin/'ferry-ocean "));
}

TEST(a_file_without_architectures_is_taken_to_serve_its_gpus) {
    write_machine("'build': {'architectures': null}");
    assert_string_equal(text_at(consult("ferry-doctor --machine machine.json", ""), "plan.route"),
                        "direct");
}

TEST(a_fix_never_selects_a_prohibited_gpu) {
    write_machine("'gpus': {'0': {'compute_mode': 'prohibited'}, '1': {'capability': '3.5'}}");
    const cJSON *finding =
        finding_in(consult("ferry-doctor --machine machine.json", ""), "gpu-unsupported");
    assert_non_null(finding);
    assert_null(strstr(text_at(finding, "fix"), "CUDA_VISIBLE_DEVICES"));
}

TEST(whoever_is_sent_to_cuda_12_is_told_of_glibc) {
    static const char *const machines[][2] = {
        {"'gpus': {'1': {'capability': '6.1'}}", "gpu-unsupported"},
        {"'build': {'cuda': null}, " BOTH("'capability': '7.0'"), "gpu-unsupported"},
        {"'driver': {'cuda': '12.4'}", "driver-too-old"},
    };
    for (size_t i = 0; i < COUNT(machines); i++) {
        write_machine(machines[i][0]);
        const cJSON *report = consult("ferry-doctor --machine machine.json", "");
        const char *message = text_at(finding_in(report, machines[i][1]), "message");
        assert_contains(message, "glibc 2.41");
        assert_contains(message, "container");
    }
    write_machine("'gpus': {'1': {'capability': '8.6'}}");
    assert_null(strstr(cJSON_Print(consult("ferry-doctor --machine machine.json", "")), "glibc"));
}

TEST(each_finding_in_the_source_has_a_test_and_a_place_in_the_manual) {
    run_ok("cat '" FERRY_SOURCE "'/apps/doctor/findings/*.c | grep -oE '\"[a-z]+(-[a-z]+)+\"' | "
           "tr -d '\"' | grep -vx ferry-doctor | sort -u > ids; "
           "test $(wc -l < ids) -gt 30 && for id in $(cat ids); do "
           "grep -q \"{.$id., \" '" FERRY_SOURCE "/tests/doctor/findings.c' && "
           "grep -q \"^### $id\\$\" '" FERRY_SOURCE "/docs/doctor.md' || echo $id; done");
    assert_string_equal(printed(), "");
}

int main(int argc, char **argv) {
    live = argc > 1 && strcmp(argv[1], "live") == 0;
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_healthy_machine_has_no_findings),
        IN_FOLDER(each_finding_fires_where_it_should_and_only_there),
        IN_FOLDER(a_fix_runs_the_programs_beside_the_doctor),
        IN_FOLDER(a_file_without_architectures_is_taken_to_serve_its_gpus),
        IN_FOLDER(a_fix_never_selects_a_prohibited_gpu),
        IN_FOLDER(whoever_is_sent_to_cuda_12_is_told_of_glibc),
        IN_FOLDER(each_finding_in_the_source_has_a_test_and_a_place_in_the_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
