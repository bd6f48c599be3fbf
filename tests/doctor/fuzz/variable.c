// The input is CUDA_VISIBLE_DEVICES, in a container with two whole GPUs and one that is split.
#include <stdlib.h>

#include "doctor/fuzz/fuzz.h"

static doctor_machine machine = {
    .os = {.container = DOCTOR_YES},
    .build = {13000, 1, {90}},
    .driver = {.present = true, .version = "580.95.05", .cuda = 13000},
    .gpu_count = 3,
    .gpus = {{"A", "GPU-aa110000-0000-4000-8000-00000000000a", "0000:17:00.0", .cuda_index = 1},
             {"B", "GPU-aa220000-0000-4000-8000-00000000000b", "0000:37:00.0", .cuda_index = 0},
             {"C", "GPU-bb330000-0000-4000-8000-00000000000c", "0000:57:00.0", .cuda_index = 2,
              .instance_count = 2,
              .instances = {{"MIG-cc11", "MIG-GPU-bb/1/0"}, {"MIG-cc22", "MIG-GPU-bb/2/0"}}}},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *value = fuzz_text(data, size);
    doctor_variable_set(&machine.env, DOCTOR_CONTAINER_GPUS, "4,6,7");
    doctor_variable_set(&machine.env, DOCTOR_VISIBLE, value);
    fuzz_examine(&machine);
    free(value);
    return 0;
}
