// What the program, or the environment on its behalf, asks for.
#pragma once

#include "plan/machine.h"
#include "plan/routes.h"

// A request as it was typed. A field that was not given is NULL.
typedef struct ferry_request_text {
    const char *route;
    const char *device;
    const char *staging;
} ferry_request_text;

typedef enum ferry_device_kind {
    FERRY_DEVICE_AUTO,
    FERRY_DEVICE_DISPLAY,
    FERRY_DEVICE_FASTEST,
    FERRY_DEVICE_ORDINAL,
    FERRY_DEVICE_UUID,
    FERRY_DEVICE_PCI,
} ferry_device_kind;

typedef struct ferry_device_request {
    ferry_device_kind kind;
    int ordinal;
    char id[FERRY_ID_SIZE]; // a UUID's prefix or a PCI address, spelled as in ferry_gpu
    ferry_quoted spelling;  // as it was given, for messages
} ferry_device_request;

typedef struct ferry_request {
    bool draws;      // the results go to a GL context
    bool accept_cpu; // the program can compute on the CPU too

    ferry_route route;
    ferry_device_request device;
    ferry_staging staging;
    // Set where the value came from the environment, which is easy to forget.
    bool route_from_environment;
    bool device_from_environment;
} ferry_request;

// This process's FERRY_ROUTE, FERRY_DEVICE and FERRY_STAGING.
ferry_request_text ferry_request_variables(void);

// Fills in a request whose `draws` and `accept_cpu` are set. The variables fill the gaps in what
// the program asked. Returns false, with a message, if a value is malformed.
bool ferry_request_parse(ferry_request *request, ferry_request_text asked,
                         ferry_request_text variables, ferry_message *error);

// This ignores letter case, and returns false if there is no such name.
bool ferry_staging_named(const char *name, ferry_staging *staging);
