#include "ferry/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "plan/words.h"

static _Thread_local char last_error[FERRY_MESSAGE_SIZE];
static _Thread_local ferry_reason last_reason;

const char *ferry_last_error(void) {
    return last_error;
}

ferry_reason ferry_last_reason(void) {
    return last_reason;
}

const char *ferry_reason_name(ferry_reason reason) {
    return ferry_reason_word(reason);
}

void ferry_error_set(const char *format, ...) {
    char message[FERRY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    FERRY_SET(last_error, "%s", message);
    last_reason = FERRY_REASON_NONE;
}

void ferry_error_set_reason(ferry_reason reason) {
    last_reason = reason;
}
