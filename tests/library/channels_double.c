// The CUDA routes against the double, with work run as late as possible and then as early.
// With the argument "gl33", the context is expected to lack persistent mappings.
#include <dlfcn.h>

#include "double/double.h"
#include "library/suite.h"

static int run_on(double_machine machine, const char *route, const char *staging) {
    // Every other route's slot has a registration or a memory object, which the double counts.
    const long left = staging || strcmp(route, "cpu") == 0 ? 0 : SUITE_ABANDONED_SLOTS;
    int failures = 0;
    for (int eager = 0; eager < 2; eager++) {
        machine.eager = machine.keeps_addresses = eager;
        machine.allows_default_stream = true;
        double_reset(&machine);
        failures += suite_run(route, staging) + (double_count().alive != left);
    }
    return failures;
}

static int run_every_route(void) {
    const double_gpu display = {"Display", 1, .draws = true}, tesla = {"Tesla", 99};
    return run_on((double_machine){.gpus = {display}}, "direct", NULL) +
           run_on((double_machine){.gpus = {tesla, display}}, "imported", NULL) +
           run_on((double_machine){.gpus = {display, tesla}, .peer_access = true}, "peer", NULL) +
           run_on((double_machine){.gpus = {tesla, display}}, "peer", NULL) +
           run_on((double_machine){.gpus = {display}}, "peer", NULL) +
           run_on((double_machine){.gpus = {{"Small", 1}, tesla}}, "staged", "mapped") +
           run_on((double_machine){.gpus = {tesla}, .refuses_gl_mappings = true}, "staged",
                  "pinned") +
           run_on((double_machine){.gpus = {tesla, display}}, "cpu", NULL) +
           run_on((double_machine){.gpus = {tesla}, .refuses_to_lock = true}, "staged", "upload");
}

static int run_on_plain_gl(void) {
    return run_on((double_machine){.gpus = {{"Display", .draws = true}}}, "direct", NULL) +
           run_on((double_machine){.gpus = {{"Tesla"}}, .lacks_pinning = true}, "staged", "upload");
}

int main(int argc, char **argv) {
    if (!dlopen("libdouble_driver.so", RTLD_LAZY))
        return EXIT_FAILURE;
    context_open(-1);
    context_load_with(double_get_proc_address);
    const int failures =
        argc > 1 && strcmp(argv[1], "gl33") == 0 ? run_on_plain_gl() : run_every_route();
    context_close();
    return failures != 0;
}
