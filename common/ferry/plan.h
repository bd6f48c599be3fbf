// Machine + request -> where to compute, by which route, and why. Pure: no CUDA and no GL.
#pragma once

#include "ferry/machine/machine.h"
#include "ferry/request.h"

enum {
    FERRY_REASONS_SIZE = 64 * 1024
};

// In the refusal of a route, this begins the advice. Before it stands the cause alone.
#define FERRY_OTHER_ROUTE ". Ask for the staged route"

typedef struct ferry_choice {
    int gpu; // FERRY_NO_GPU on the cpu route
    ferry_route route;
} ferry_choice;

typedef struct ferry_plan {
    // Best first. Whether a GPU is busy or full shows only on opening it, so the rest stand by.
    ferry_choice choices[FERRY_MAX_GPUS + 1];
    int choice_count;
    // The reason for the first choice or, with no choices, the refusal and its fix.
    char why[FERRY_MESSAGE_SIZE];
    char reasons[FERRY_REASONS_SIZE];
} ferry_plan;

void ferry_plan_make(const ferry_machine *machine, const ferry_request *request, ferry_plan *plan);
