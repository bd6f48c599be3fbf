// The input is a machine file.
#include <stdlib.h>

#include "doctor/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static doctor_machine machine;
    schema_notes notes;
    char *text = fuzz_text(data, size);
    cJSON *file = fuzz_read(text, size, &machine, &notes);
    if (file)
        fuzz_examine(&machine);
    else if (!notes.error[0])
        abort();
    cJSON_Delete(file);
    free(text);
    return 0;
}
