// The checks, and what they share. docs/doctor.md describes each finding.
#pragma once

#include "doctor/diagnosis/diagnosis.h"

void doctor_check_prediction(doctor_diagnosis *diagnosis);
void doctor_check_driver(doctor_diagnosis *diagnosis);
void doctor_check_visible(doctor_diagnosis *diagnosis);
void doctor_check_variables(doctor_diagnosis *diagnosis);
void doctor_check_gpus(doctor_diagnosis *diagnosis);
void doctor_check_unexplained_failure(doctor_diagnosis *diagnosis);
void doctor_check_request(doctor_diagnosis *diagnosis);
void doctor_check_display(doctor_diagnosis *diagnosis);
void doctor_check_libraries(doctor_diagnosis *diagnosis);

// Adds a finding with its message. The caller adds the advice and the fix.
doctor_finding *doctor_find(doctor_diagnosis *diagnosis, const char *id, doctor_severity severity,
                            const char *format, ...) FERRY_PRINTF(4);
void doctor_advise(doctor_finding *finding, const char *advice, const char *fix);

bool doctor_has_found(const doctor_diagnosis *diagnosis, const char *id);

// For a fault that would stop any CUDA program: an error only if no GPU is left.
static inline doctor_severity doctor_blocking(const doctor_diagnosis *diagnosis) {
    return diagnosis->stranded ? DOCTOR_ERROR : DOCTOR_WARNING;
}

static inline const char *doctor_env(const doctor_diagnosis *diagnosis, const char *name) {
    return doctor_variable_get(&diagnosis->machine->env, name);
}

typedef struct doctor_label {
    char text[FERRY_NAME_SIZE + FERRY_ID_SIZE];
} doctor_label;

// "Tesla T4 (GPU 1 in nvidia-smi)", or the name alone where there is only one.
doctor_label doctor_gpu_label(const doctor_machine *machine, const doctor_gpu *gpu);

// Whether a visible GPU is usable, and no other process holds it.
bool doctor_can_compute_on(const doctor_diagnosis *diagnosis, int ordinal);

// ---- Fixes that several findings offer ----------------------------------------------------------

// Every fix that selects GPUs comes through here. Inside a job the variable is the
// scheduler's, and the other GPUs are other people's, so the advice there is to leave it alone.
void doctor_offer_selection(doctor_diagnosis *diagnosis, doctor_finding *finding,
                            const char *advice, const doctor_selection *selection);

// Offers what `value` was probably meant to select.
void doctor_offer_meant(doctor_diagnosis *diagnosis, doctor_finding *finding, const char *value);

void doctor_offer_job(const doctor_diagnosis *diagnosis, doctor_finding *finding, int gpus);
void doctor_offer_container(doctor_finding *finding, const char *advice);
void doctor_offer_report(doctor_finding *finding, const char *advice);

// Offers a line that takes the library's folder out of LD_LIBRARY_PATH.
void doctor_offer_dropping_folder(doctor_finding *finding, const char *library);

// For every finding that sends the user to a toolkit. It adds nothing if that one compiles
// anywhere.
void doctor_warn_of_glibc(doctor_finding *finding, int toolkit);
