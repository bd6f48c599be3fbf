#include "base/cuda_error.h"

bool ferry_cuda_error_is_fatal(int error) {
    // By number, since a new driver gives codes that an old toolkit has no names for.
    static const int fatal[] = {
        214,                     // an uncorrectable ECC error
        226,                     // a contained error
        700, 702, 710,           // an illegal address, a timeout, an assertion
        714, 715, 716, 717, 718, // a bad stack, instruction, alignment, address space or jump
        719, 721,                // any other fault in a kernel; leaked tensor memory
        810, 911,                // the MPS server ended the client; an external device failed
    };
    for (size_t i = 0; i < FERRY_COUNT(fatal); i++)
        if (error == fatal[i])
            return true;
    return false;
}

ferry_message ferry_cuda_error_message(const char *call, int error, const char *words) {
    ferry_message message;
    if (ferry_cuda_error_is_fatal(error))
        FERRY_SET(message.text,
                  "the GPU is lost until the program restarts (%s failed: %s, error %d); "
                  "compute-sanitizer can find a faulting kernel",
                  call, words, error);
    else
        FERRY_SET(message.text, "%s failed: %s, error %d", call, words, error);
    return message;
}
