// Reporting the library's failures, since it prints nothing itself.
#pragma once

#include <ferry.h>

#include "base/say.h"
#include "plan/request.h"

// Checks the spelling of a route and a device, so that a bad flag is refused before anything opens.
static inline bool ferry_read_request(ferry_request *request, const char *route,
                                      const char *device) {
    ferry_message error;
    return ferry_request_parse(request, (ferry_request_text){route, device},
                               ferry_request_variables(), &error) ||
           FERRY_FAIL("%s", error.text);
}

static inline bool ferry_succeeded(ferry_status status) {
    if (status == FERRY_ERROR_DEVICE_LOST)
        return ferry_fail_lost(ferry_last_error());
    return status == FERRY_OK || FERRY_FAIL("%s", ferry_last_error());
}
