// The fuzz targets' entry point, and what they share.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "doctor/machine/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The input with a 0 after it, for the caller to free.
char *fuzz_text(const uint8_t *data, size_t size);

// Reads a machine file from memory.
cJSON *fuzz_read(char *text, size_t size, doctor_machine *machine, schema_notes *notes);

// Diagnoses the machine and writes every report. Aborts if the text one holds a control character,
// the JSON does not parse, or the saved machine does not read back.
void fuzz_examine(const doctor_machine *machine);
