// What a machine file keeps of paths and of other programs' messages, which may name a user, a host
// or a job. Only words that are listed in redact.c get through, so no secret has to be recognised.
#pragma once

#include "doctor/machine/machine.h"

// With a number after it, this stands in for a folder.
#define DOCTOR_FOLDER_STAND_IN "(folder "

// The copy gets the same findings. Returns whether it lacks anything.
bool doctor_redact(const doctor_machine *machine, doctor_machine *copy);

// The gist of a message from the loader or the window system. An empty one stays empty.
const char *doctor_redact_message(const char *message);
