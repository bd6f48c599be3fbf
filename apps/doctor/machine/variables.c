// The environment variables that bear on a diagnosis, and those that only look as if they did.
#include <ctype.h>
#include <string.h>

#include "doctor/machine/machine.h"

static const char *const relevant[] = {
    DOCTOR_VISIBLE,
    DOCTOR_ORDER,
    DOCTOR_CONTAINER_GPUS,
    "NVIDIA_DRIVER_CAPABILITIES",
    "__NV_PRIME_RENDER_OFFLOAD",
    "__GLX_VENDOR_LIBRARY_NAME",
    "__EGL_VENDOR_LIBRARY_FILENAMES",
    "__EGL_VENDOR_LIBRARY_DIRS",
    "LIBGL_ALWAYS_SOFTWARE", // only for whoever reads a bug report
    "LD_PRELOAD",
    "SLURM_JOB_GPUS",
    "SLURM_STEP_GPUS",
    "FERRY_ROUTE",
    "FERRY_DEVICE",
    "FERRY_STAGING",
};

static const doctor_scheduler schedulers[] = {
    {"SLURM_JOB_ID", "Slurm", {"srun --gres=gpu:", " --pty bash"}},
    {"SLURM_JOBID", "Slurm", {"srun --gres=gpu:", " --pty bash"}},
    {"PBS_JOBID", "PBS", {"qsub -I -l select=1:ngpus=", ""}},
    {"LSB_JOBID", "LSF", {"bsub -gpu num=", " -Is bash"}},
    {"_CONDOR_SLOT", "HTCondor", {"condor_submit -interactive request_gpus=", ""}},
    {"_CONDOR_JOB_AD", "HTCondor", {"condor_submit -interactive request_gpus=", ""}},
    {"SGE_TASK_ID", "Grid Engine", {"qrsh -l gpu=", ""}},
};

const doctor_scheduler *doctor_scheduler_marked_by(const char *variable) {
    for (size_t i = 0; i < FERRY_COUNT(schedulers); i++)
        if (strcmp(variable, schedulers[i].mark) == 0)
            return &schedulers[i];
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `slips`
bool doctor_is_near(const char *typed, const char *meant, int slips) {
    for (; *typed && strncasecmp(typed, meant, 1) == 0; typed++, meant++)
        ;
    if (!*typed || !*meant)
        return strlen(typed) + strlen(meant) <= (size_t)slips;
    const bool swapped =
        strncasecmp(typed, meant + 1, 1) == 0 && strncasecmp(typed + 1, meant, 1) == 0;
    return slips > 0 && (doctor_is_near(typed + 1, meant + 1, slips - 1) ||
                         doctor_is_near(typed + 1, meant, slips - 1) ||
                         doctor_is_near(typed, meant + 1, slips - 1) ||
                         (swapped && doctor_is_near(typed + 2, meant + 2, slips - 1)));
}

const char *doctor_variable_resembled(const char *name) {
    static const struct {
        const char *spelling;
        int slips;
        const char *meant;
    } likenesses[] = {
        // No more than 2, or another vendor's ROCR_VISIBLE_DEVICES would match.
        {DOCTOR_VISIBLE, 2, DOCTOR_VISIBLE},         {"CUDA_VISIBLE_GPUS", 1, DOCTOR_VISIBLE},
        {"CUDA_DEVICES_VISIBLE", 1, DOCTOR_VISIBLE}, {"CUDA_AVAILABLE_DEVICES", 1, DOCTOR_VISIBLE},
        {"CUDA_DEVICES", 0, DOCTOR_VISIBLE},         {DOCTOR_ORDER, 2, DOCTOR_ORDER},
    };
    // MUSA's is as near as that, and is Moore Threads' own.
    if (!*name || strcmp(name, DOCTOR_VISIBLE) == 0 || strcmp(name, DOCTOR_ORDER) == 0 ||
        strcmp(name, "MUSA_VISIBLE_DEVICES") == 0)
        return NULL;
    // LSF numbers a copy for each task, and shell set-ups keep one behind an underscore.
    if (isdigit((unsigned char)name[strlen(name) - 1]) || name[0] == '_')
        return NULL;
    for (size_t i = 0; i < FERRY_COUNT(likenesses); i++)
        if (doctor_is_near(name, likenesses[i].spelling, likenesses[i].slips))
            return likenesses[i].meant;
    return NULL;
}

const char *doctor_variable_known(const char *name, int slips) {
    for (size_t i = 0; i < FERRY_COUNT(relevant); i++)
        if (doctor_is_near(name, relevant[i], slips))
            return relevant[i];
    for (size_t i = 0; i < FERRY_COUNT(schedulers); i++)
        if (doctor_is_near(name, schedulers[i].mark, slips))
            return schedulers[i].mark;
    return NULL;
}

static int place_of(const doctor_variables *variables, const char *name) {
    int place = 0;
    while (place < variables->count && strcmp(variables->at[place].name, name) != 0)
        place++;
    return place;
}

const char *doctor_variable_get(const doctor_variables *variables, const char *name) {
    const int place = place_of(variables, name);
    return place < variables->count ? variables->at[place].value : NULL;
}

void doctor_variable_set(doctor_variables *variables, const char *name, const char *value) {
    // There may be any number of look-alikes, so they may not take the room of the real ones.
    const int spare = DOCTOR_MAX_LISTED - FERRY_COUNT(relevant) - FERRY_COUNT(schedulers);
    const bool kept = doctor_is_same(name, doctor_variable_known(name, 0)) ||
                      (doctor_variable_resembled(name) && variables->count < spare);
    if (!kept || (strcmp(name, "LD_PRELOAD") == 0 && !strstr(value, "libcuda.so")))
        return;
    const int place = place_of(variables, name);
    if (place == variables->count)
        variables->count++;
    // A job's id may hold a host's name, and only its presence matters.
    variables->at[place] =
        (doctor_variable){name, doctor_scheduler_marked_by(name) ? "(set)" : value};
}

const char *doctor_env(const doctor_machine *machine, const char *name) {
    return doctor_variable_get(&machine->env, name);
}

const char *doctor_container_gpus(const doctor_machine *machine) {
    return machine->os.container == DOCTOR_YES ? doctor_env(machine, DOCTOR_CONTAINER_GPUS) : NULL;
}

// Runtimes also write "void" once they have put the GPUs in by other means.
bool doctor_container_wants_no_gpu(const doctor_machine *machine) {
    const char *given = doctor_container_gpus(machine);
    return machine->gpu_count == 0 && (doctor_is_same(given, "none") ||
                                       (doctor_is_same(given, "void") && !machine->driver.present));
}
