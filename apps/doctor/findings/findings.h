// The checks, and what they share. docs/doctor.md describes each finding.
#pragma once

#include <string.h>

#include "doctor/diagnosis/diagnosis.h"

void doctor_check_prediction(doctor_diagnosis *self);
void doctor_check_driver(doctor_diagnosis *self);
void doctor_check_visible(doctor_diagnosis *self);
void doctor_check_variables(doctor_diagnosis *self);
void doctor_check_gpus(doctor_diagnosis *self);
void doctor_check_unexplained_failure(doctor_diagnosis *self);
void doctor_check_request(doctor_diagnosis *self);
void doctor_check_display(doctor_diagnosis *self);
void doctor_check_libraries(doctor_diagnosis *self);

bool doctor_has_found(const doctor_diagnosis *self, const char *id);

// For a fault that would stop any CUDA program: an error only if no GPU is left.
static inline doctor_severity doctor_blocking(const doctor_diagnosis *self) {
    return self->no_usable_gpu ? DOCTOR_ERROR : DOCTOR_WARNING;
}

// "Tesla T4 (GPU 1 in nvidia-smi)", or the name alone where there is only one.
ferry_message doctor_gpu_label(const doctor_diagnosis *self, const doctor_gpu *gpu);

// ---- Writing a finding: the first call begins one, and all the others add to it -----------------

void doctor_find(doctor_diagnosis *self, const char *id, doctor_severity severity,
                 const char *format, ...) FERRY_PRINTF(4);
#define DOCTOR_ADD(self, ...) FERRY_APPEND((self)->latest->message, __VA_ARGS__)

void doctor_advise(doctor_diagnosis *self, const char *advice, const char *fix);

// For a fix that runs one of Ferry's programs, which need not be on PATH.
void doctor_offer_program(doctor_diagnosis *self, const char *advice, const char *command);

// Every fix that selects GPUs comes through here. Inside a job the variable is the
// scheduler's, and the other GPUs are other people's, so the advice there is to leave it alone.
void doctor_offer_selection(doctor_diagnosis *self, const char *advice,
                            const doctor_selection *selection);

// Offers what `value` was probably meant to select.
void doctor_offer_meant(doctor_diagnosis *self, const char *value);

void doctor_offer_job(doctor_diagnosis *self, int gpus);
void doctor_offer_container(doctor_diagnosis *self, const char *advice);
void doctor_offer_report(doctor_diagnosis *self, const char *advice);

// Offers a line that takes the library's folder out of LD_LIBRARY_PATH.
void doctor_offer_dropping_folder(doctor_diagnosis *self, const char *why, const char *library);

// For every finding that sends the user to a toolkit. Adds nothing if that one compiles anywhere.
void doctor_warn_of_glibc(doctor_diagnosis *self, int toolkit);
