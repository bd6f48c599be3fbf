// Two rounds. The first asks every question at once. The second opens Ferry, which creates a
// context, so it waits until the first has shown which GPU that would be on.
#include "doctor/diagnosis/route.h"
#include "doctor/os/os.h"
#include "doctor/probe/probe.h"

#if FERRY_WITH_CUDA
#include <cuda_runtime_api.h>

#include "base/pattern.h"
#endif

// In shared memory.
typedef struct workspace {
    doctor_gather_options options;
    doctor_machine machine;
    doctor_answers answers;
    doctor_listing listing;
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

static void ask(int probe, void *data) {
    workspace *shared = data;
    doctor_machine *machine = &shared->machine;
    // Without CUDA's variables every GPU shows, under its usual number.
    const char *visible = doctor_variable_get(&machine->env, DOCTOR_VISIBLE);
    os_set_variable(DOCTOR_VISIBLE, probe == DOCTOR_PROBE_VISIBLE ? visible : NULL);
    if (probe != DOCTOR_PROBE_VISIBLE)
        os_set_variable(DOCTOR_ORDER, NULL);

    if (probe == DOCTOR_PROBE_SYSTEM)
        os_survey(machine);
    else if (probe == DOCTOR_PROBE_LIBRARIES)
        os_list_libraries(machine);
    else if (probe == DOCTOR_PROBE_NVML)
        doctor_ask_nvml(&shared->answers.nvml);
    else if (probe == DOCTOR_PROBE_CUDA)
        doctor_ask_cuda(&shared->answers.all);
    else if (probe == DOCTOR_PROBE_VISIBLE)
        doctor_ask_cuda(&shared->answers.seen);
    else if (probe == DOCTOR_PROBE_EGL)
        doctor_ask_egl(&shared->answers.egl);
    else
        doctor_ask_display(machine, &shared->answers.drawing);
}

static void try_route(int unused, void *data) {
    (void)unused;
    workspace *shared = data;
    os_set_variable(DOCTOR_VISIBLE, shared->listing.value);
    doctor_try_route(&shared->listing, shared->options.device, &shared->machine.proof);
}

// ---- The rounds ---------------------------------------------------------------------------------

static void run_probes(workspace *shared, os_task *task, doctor_probe first, doctor_probe last) {
    doctor_machine *machine = &shared->machine;
    ferry_message failures[OS_MAX_TASKS];
    const int count = (int)(last - first) + 1;
    os_run_apart(task, shared, count, shared->options.seconds, failures);
    for (int i = 0; i < count; i++) {
        if (failures[i].text[0]) {
            doctor_failure *failure = &machine->failures[machine->failure_count++];
            failure->probe = (int)first + i;
            FERRY_SET(failure->how, "%s", failures[i].text);
        }
    }
}

// --visible may uncover GPUs that are someone else's.
static bool uncovers_hidden(const doctor_listing *supposed, const char *real_value) {
    static doctor_listing real;
    doctor_listing_make(supposed->machine, real_value, &real);
    for (int ordinal = 0; ordinal < supposed->count; ordinal++)
        if (doctor_listing_ordinal(&real, supposed->visible[ordinal]) == FERRY_NO_GPU)
            return true;
    return false;
}

static void run_trial(workspace *shared, const char *real_value) {
    static doctor_route route;
    doctor_machine *machine = &shared->machine;
    doctor_listing *listing = &shared->listing;
    doctor_listing_make(machine, doctor_variable_get(&machine->env, DOCTOR_VISIBLE), listing);
    doctor_route_make(listing, shared->options.device, &route);
    if (!route.name || (shared->options.visible && uncovers_hidden(listing, real_value)))
        return;
    machine->proof = (doctor_proof){.planned_route = route.plan.choice.route,
                                    .route = DOCTOR_UNKNOWN,
                                    .reason = DOCTOR_UNKNOWN};
    FERRY_SET(machine->proof.planned_compute, "%s", doctor_listing_uuid(listing, route.ordinal));
    run_probes(shared, try_route, DOCTOR_PROBE_ROUTE, DOCTOR_PROBE_ROUTE);
}

bool doctor_gather(doctor_gather_options options, doctor_machine *machine) {
    workspace *shared = os_shared_memory(sizeof *shared);
    if (!shared)
        return false;
    shared->options = options;
    shared->machine.invented = DOCTOR_UNKNOWN;
    shared->machine.os = (doctor_os){.kind = DOCTOR_UNKNOWN, .session = DOCTOR_UNKNOWN};
    shared->machine.build = this_build();
    doctor_variables *env = &shared->machine.env;
    os_read_variables(env);
    const char *real_value = doctor_variable_get(env, DOCTOR_VISIBLE);
    if (options.visible)
        doctor_variable_set(env, DOCTOR_VISIBLE, options.visible);

    run_probes(shared, ask, DOCTOR_PROBE_SYSTEM,
               options.with_graphics ? DOCTOR_PROBE_DISPLAY : DOCTOR_PROBE_VISIBLE);
    doctor_merge(&shared->answers, &shared->machine);
    if (options.with_graphics && shared->machine.failure_count == 0)
        run_trial(shared, real_value);
    *machine = shared->machine;
    os_shared_memory_free(shared, sizeof *shared);
    return true;
}
