// Linked into ferry-bench with the CUDA mock, as the machine that BENCH_MACHINE names.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <stdlib.h>
#include <string.h>

#include "double/double.h"
#include "support/shadow.h"

__attribute__((constructor)) static void set_up_machine(void) {
    const char *name = getenv("BENCH_MACHINE");
    name = name ? name : "";
    double_machine machine = {
        .gpus = {{"A <\"GPU\"> & co\x01", .draws = strcmp(name, "matched") == 0}}};
    if (strcmp(name, "small") == 0)
        machine.gpus[0].free_bytes = 1 << 20;
    if (strcmp(name, "lossy") == 0)
        machine.fading_bytes = 192 << 10;
    double_reset(&machine);
}

// The mock replaces a few of GL's functions, and calls back here for all the others.
SHADOW double_proc eglGetProcAddress(const char *procname) {
    static bool asked_by_mock;
    if (asked_by_mock)
        return REAL(eglGetProcAddress)(procname);
    asked_by_mock = true;
    const double_proc found = double_get_proc_address(procname);
    asked_by_mock = false;
    return found;
}
