#include "doctor/diagnosis/diagnosis.h"

#include <string.h>

#include "base/spell.h"
#include "doctor/diagnosis/entries.h"
#include "doctor/findings/findings.h"

static bool is_stranded(const doctor_machine *machine, const doctor_listing *listing) {
    for (int ordinal = 0; ordinal < listing->count; ordinal++) {
        const doctor_gpu *gpu = listing->visible[ordinal].gpu;
        if (gpu->compute_mode != DOCTOR_MODE_PROHIBITED && !doctor_gpu_is_taken(gpu))
            return false;
    }
    return doctor_has_nvidia_gpus(machine) && !doctor_is_switched_off(listing->value) &&
           !doctor_container_wants_no_gpu(machine);
}

// Ferry's programs need not be on PATH, so a fix runs them from the folder that the doctor is in.
static void locate_programs(doctor_diagnosis *diagnosis) {
    const char *doctor = diagnosis->question.program;
    const char *slash = doctor ? strrchr(doctor, '/') : NULL;
    if (!slash)
        return;
    char folder[DOCTOR_PATH_SIZE];
    FERRY_SET(folder, "%.*s/", (int)(slash - doctor), doctor);
    for (int i = 0; i < diagnosis->count; i++) {
        doctor_finding *finding = &diagnosis->findings[i];
        if (strncmp(finding->fix, "ferry-", strlen("ferry-")) != 0)
            continue;
        char command[sizeof finding->fix];
        FERRY_SET(command, "%s", finding->fix);
        FERRY_SET(finding->fix, "%s%s", ferry_shell_word(folder).text, command);
    }
}

// Within a severity the order is that of the checks, which go from causes to their effects.
static void sort_findings(doctor_diagnosis *diagnosis) {
    int sorted = 0;
    for (int severity = DOCTOR_ERROR; severity >= DOCTOR_INFO; severity--)
        for (int i = 0; i < diagnosis->count; i++)
            if ((int)diagnosis->findings[i].severity == severity)
                diagnosis->worst_first[sorted++] = &diagnosis->findings[i];
}

void doctor_diagnose(const doctor_machine *machine, doctor_question question,
                     doctor_diagnosis *diagnosis) {
    diagnosis->machine = machine;
    diagnosis->question = question;
    diagnosis->scheduler = NULL;
    for (int i = 0; i < machine->env.count && !diagnosis->scheduler; i++)
        diagnosis->scheduler = doctor_scheduler_marked_by(machine->env.at[i].name);
    diagnosis->suggestion.text[0] = '\0';
    diagnosis->count = 0;
    doctor_listing_make(machine, doctor_variable_get(&machine->env, DOCTOR_VISIBLE),
                        &diagnosis->listing);
    doctor_route_make(&diagnosis->listing, question.device, &diagnosis->route);
    diagnosis->stranded = is_stranded(machine, &diagnosis->listing);

    doctor_check_prediction(diagnosis);
    doctor_check_driver(diagnosis);
    doctor_check_visible(diagnosis);
    doctor_check_variables(diagnosis);
    doctor_check_gpus(diagnosis);
    doctor_check_unexplained_failure(diagnosis);
    doctor_check_request(diagnosis);
    if (!question.without_display)
        doctor_check_display(diagnosis);
    doctor_check_libraries(diagnosis);
    locate_programs(diagnosis);
    sort_findings(diagnosis);
}

doctor_severity doctor_worst(const doctor_diagnosis *diagnosis) {
    return diagnosis->count > 0 ? diagnosis->worst_first[0]->severity : DOCTOR_INFO;
}

const char *doctor_severity_name(doctor_severity severity) {
    static const char *const names[] = {"info", "warning", "error"};
    return names[severity];
}
