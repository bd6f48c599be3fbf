// Failing with a message.
#pragma once

#include <ferry.h>

#include "base/text.h"

// Sets what ferry_last_error returns. That text may itself be one of the arguments.
void ferry_error_set(const char *format, ...) FERRY_PRINTF(1);
// Gives that error an id, for ferry_last_reason.
void ferry_error_set_reason(ferry_reason reason);

#define FERRY_RAISE(status, ...) (ferry_error_set(__VA_ARGS__), (status))

// Returns from the calling function if `call` fails.
#define FERRY_TRY(call)                                                                            \
    do {                                                                                           \
        const ferry_status tried = (call);                                                         \
        if (tried != FERRY_OK)                                                                     \
            return tried;                                                                          \
    } while (0)
