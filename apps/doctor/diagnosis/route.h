// The route that Ferry would take on a machine, by the library's own plan. Pure.
#pragma once

#include "doctor/diagnosis/view.h"
#include "plan/words.h"

typedef struct doctor_route {
    const char *name;       // NULL where Ferry would refuse to start
    int ordinal;            // FERRY_NO_GPU on the CPU
    bool follows_variables; // FERRY_ROUTE or its like has a part in the outcome
    char why[FERRY_MESSAGE_SIZE];
    const doctor_proof *proof; // NULL where this plan was not tried

    ferry_machine seen; // the machine as the library sees it
    ferry_request request;
    ferry_choice planned; // before the trial
    ferry_plan plan;      // after it
} doctor_route;

// `device` is --device, or NULL.
void doctor_route_make(const doctor_machine *machine, const doctor_view *view, const char *device,
                       doctor_route *route);

bool doctor_route_is_proven(const doctor_route *route);

// Whether another process holds a GPU that admits only one.
bool doctor_gpu_is_taken(const doctor_gpu *gpu);
