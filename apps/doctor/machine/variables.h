// The environment variables that bear on a diagnosis. No others are kept.
#pragma once

#include "doctor/machine/machine.h"

#define DOCTOR_VISIBLE "CUDA_VISIBLE_DEVICES"
#define DOCTOR_ORDER "CUDA_DEVICE_ORDER"
#define DOCTOR_CONTAINER_GPUS "NVIDIA_VISIBLE_DEVICES"

// NULL if it is not set.
const char *doctor_variable_get(const doctor_variables *variables, const char *name);

// Does nothing for a variable that has no bearing. Both texts must outlast `variables`.
void doctor_variable_set(doctor_variables *variables, const char *name, const char *value);

// The variable that bears on a diagnosis and has this name but for letter case, or NULL.
const char *doctor_variable_known(const char *name);

// The variable of CUDA's that `name` was probably meant to be, or NULL.
const char *doctor_variable_resembled(const char *name);

// Whether this is a container that was started with no GPU, in so many words.
bool doctor_container_wants_no_gpu(const doctor_machine *machine);

// The batch system whose job this is, or NULL.
const char *doctor_scheduler(const doctor_variables *variables);
