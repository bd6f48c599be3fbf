// From a machine and a request to the GPU, the route and the reason. The plan is a pure function
// that gives only ids and numbers; words.h turns them into sentences.
#pragma once

#include "plan/request.h"

// Which rule a request broke. The choice's reason gives the cause.
typedef enum ferry_refusal {
    FERRY_ALLOWED,
    FERRY_REFUSED,                // the reason is the whole story
    FERRY_REFUSED_NO_GPU,         // a GPU is needed, and none is usable
    FERRY_REFUSED_DEVICE,         // the GPU that was named is not usable
    FERRY_REFUSED_DISPLAY_DEVICE, // the device "display" is not usable
    FERRY_REFUSED_TWO_GPUS,       // the route needs one GPU to draw and compute
    FERRY_REFUSED_NO_DISPLAY_GPU, // the route needs CUDA on the GPU that draws
} ferry_refusal;

typedef struct ferry_cause {
    ferry_reason reason;
    int gpu;           // the GPU that the reason is about, or FERRY_NO_GPU
    ferry_route route; // with ROUTE_FAILED, the one that failed
} ferry_cause;

typedef struct ferry_choice {
    ferry_refusal refusal;
    ferry_route route;
    int gpu; // FERRY_NO_GPU on the cpu route
    ferry_cause cause;
} ferry_choice;

typedef struct ferry_plan {
    ferry_choice choice;

    // What stands in the way of each thing that was weighed, or FERRY_REASON_NONE.
    ferry_reason cuda;                 // of CUDA's offering a GPU
    ferry_cause match;                 // of computing on the GPU that draws
    ferry_reason gpus[FERRY_MAX_GPUS]; // of computing on each GPU
    // What naming each route would give, on the chosen GPU if there is one.
    ferry_choice routes[FERRY_ROUTE_COUNT];
} ferry_plan;

void ferry_plan_make(const ferry_machine *machine, const ferry_request *request, ferry_plan *plan);

// What keeps a build's kernels from running on a GPU of this capability, or FERRY_REASON_NONE.
ferry_reason ferry_build_lacks(const ferry_build *build, int driver_cuda, int capability);
