// Two rounds. The first asks every question at once. The second opens Ferry, which creates a
// context, so it waits until the first has shown which GPU that would be on.
#include "doctor/probe/gather.h"

#include "doctor/diagnosis/route.h"
#include "doctor/machine/variables.h"
#include "doctor/os/os.h"
#include "doctor/probe/merge.h"

#if FERRY_WITH_CUDA
#include <cuda_runtime_api.h>

#include "base/pattern.h"
#endif

// In shared memory.
typedef struct workspace {
    doctor_machine machine;
    doctor_answers answers;
    doctor_trial trial;
} workspace;

static ferry_build this_build(void) {
    ferry_build build = {.cuda = DOCTOR_UNKNOWN};
#if FERRY_WITH_CUDA
    build.cuda = CUDART_VERSION;
    build.architecture_count =
        ferry_pattern_architectures(build.architectures, FERRY_MAX_ARCHITECTURES);
#endif
    return build;
}

// ---- What the child processes do ----------------------------------------------------------------

static void drop_cuda_variables(void) {
    os_set_variable(DOCTOR_VISIBLE, NULL);
    os_set_variable(DOCTOR_ORDER, NULL);
}

static void adopt_visible(const workspace *shared) {
    os_set_variable(DOCTOR_VISIBLE, doctor_variable_get(&shared->machine.env, DOCTOR_VISIBLE));
}

static void probe_system(void *shared) {
    os_survey(&((workspace *)shared)->machine);
}

static void probe_libraries(void *shared) {
    os_list_libraries(&((workspace *)shared)->machine);
}

static void probe_nvml(void *shared) {
    doctor_ask_nvml(&((workspace *)shared)->answers.nvml);
}

static void probe_all_gpus(void *shared) {
    drop_cuda_variables();
    doctor_ask_cuda(&((workspace *)shared)->answers.all);
}

static void probe_visible_gpus(void *shared) {
    adopt_visible(shared);
    doctor_ask_cuda(&((workspace *)shared)->answers.seen);
}

static void probe_egl(void *shared) {
    drop_cuda_variables();
    doctor_ask_egl(&((workspace *)shared)->answers.egl);
}

static void probe_display(void *shared) {
    drop_cuda_variables();
    doctor_ask_display(&((workspace *)shared)->answers.display);
}

static void probe_route(void *shared) {
    adopt_visible(shared);
    doctor_try_route(&((workspace *)shared)->trial);
}

// ---- The rounds ---------------------------------------------------------------------------------

static void run(os_task *tasks, int count, double seconds, doctor_machine *machine) {
    os_run_apart(tasks, count, seconds);
    for (int i = 0; i < count; i++) {
        if (tasks[i].failure[0]) {
            doctor_failure *failure = &machine->failures[machine->failure_count++];
            FERRY_SET(failure->probe, "%s", tasks[i].name);
            FERRY_SET(failure->how, "%s", tasks[i].failure);
        }
    }
}

static void ask_everything(const doctor_errand *errand, workspace *shared) {
    os_task tasks[] = {
        {"system", probe_system, shared},
        {DOCTOR_PROBE_LIBRARIES, probe_libraries, shared},
        {"nvml", probe_nvml, shared},
        {DOCTOR_PROBE_CUDA, probe_all_gpus, shared},
        {DOCTOR_PROBE_VISIBLE, probe_visible_gpus, shared},
        {"egl", probe_egl, shared},
        {DOCTOR_PROBE_DISPLAY, probe_display, shared},
    };
    // The last two are those for graphics.
    const int count = (int)FERRY_COUNT(tasks) - (errand->with_graphics ? 0 : 2);
    run(tasks, count, errand->seconds, &shared->machine);
    doctor_merge(&shared->answers, &shared->machine);
}

// --visible may uncover GPUs that are someone else's.
static bool uncovers_hidden(const doctor_machine *machine, const doctor_view *supposed,
                            const char *real_value) {
    static doctor_view real;
    doctor_view_make(machine, real_value, &real);
    for (int ordinal = 0; ordinal < supposed->count; ordinal++)
        if (doctor_view_ordinal(&real, supposed->visible[ordinal]) == FERRY_NO_GPU)
            return true;
    return false;
}

static void try_route(const doctor_errand *errand, const char *real_value, workspace *shared) {
    static doctor_view view;
    static doctor_route route;
    doctor_machine *machine = &shared->machine;
    doctor_view_make(machine, doctor_variable_get(&machine->env, DOCTOR_VISIBLE), &view);
    doctor_route_make(machine, &view, errand->device, &route);
    if (!route.name || (errand->visible && uncovers_hidden(machine, &view, real_value)))
        return;

    doctor_trial *trial = &shared->trial;
    *trial = (doctor_trial){errand->device, machine->gl.present, route.ordinal, FERRY_NO_GPU};
    run(&(os_task){"route", probe_route, shared}, 1, errand->seconds, machine);

    doctor_proof *proof = &machine->proof;
    *proof = trial->proof;
    FERRY_SET(proof->planned_route, "%s", route.name);
    if (route.ordinal != FERRY_NO_GPU)
        FERRY_SET(proof->planned_compute, "%s", doctor_device_uuid(view.visible[route.ordinal]));
    if (trial->ordinal != FERRY_NO_GPU && trial->ordinal < view.count)
        FERRY_SET(proof->compute, "%s", doctor_device_uuid(view.visible[trial->ordinal]));
}

bool doctor_gather(const doctor_errand *errand, doctor_machine *machine) {
    workspace *shared = os_shared_memory(sizeof *shared);
    if (!shared)
        return false;
    shared->machine.invented = DOCTOR_UNKNOWN;
    shared->machine.build = this_build();
    doctor_variables *env = &shared->machine.env;
    os_read_variables(env);
    const char *real_value = doctor_variable_get(env, DOCTOR_VISIBLE);
    if (errand->visible)
        doctor_variable_set(env, DOCTOR_VISIBLE, errand->visible);

    ask_everything(errand, shared);
    if (errand->with_graphics && shared->machine.failure_count == 0)
        try_route(errand, real_value, shared);
    *machine = shared->machine;
    os_shared_memory_free(shared, sizeof *shared);
    return true;
}
