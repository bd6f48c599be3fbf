// The route that Ferry would take on a machine, by the library's own plan. Pure.
#pragma once

#include "doctor/diagnosis/listing.h"
#include "plan/words.h"

typedef struct doctor_route {
    const char *name;    // NULL where Ferry would refuse to start
    int ordinal;         // FERRY_NO_GPU on the CPU
    ferry_reason reason; // NONE where a variable is malformed
    ferry_message why;
    bool follows_variables;    // FERRY_ROUTE or its like has a part in the outcome
    const doctor_proof *proof; // NULL where this plan was not tried
    bool proven;               // a test pattern crossed it

    ferry_machine seen; // the machine as the library sees it
    ferry_request request;
    ferry_plan plan;
} doctor_route;

// `device` is --device, or NULL.
void doctor_route_make(const doctor_listing *listing, const char *device, doctor_route *route);
