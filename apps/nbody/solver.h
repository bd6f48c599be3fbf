// The leapfrog's order is written once, in solver.c. An engine runs its parts on one processor.
#pragma once

#include "gravity.h"
#include "settings.h"

enum {
    // The state is [count][position, velocity, mass], and then [count][acceleration], which is 0
    // before the first step.
    NBODY_DUMPED_FLOATS = 7,
    NBODY_STATE_FLOATS = 10,
};

typedef struct nbody_engine {
    const demo_processor *processor;
    bool (*begin_step)(const nbody_arrays *arrays, float dt, ferry_stream stream);
    // The forces have been cleared.
    bool (*find_forces)(const nbody_arrays *arrays, nbody_kernel kernel, ferry_stream stream);
    bool (*end_step)(const nbody_arrays *arrays, float dt, nbody_vector *frame,
                     ferry_stream stream);
    bool (*find_energies)(const nbody_arrays *arrays, ferry_stream stream);
} nbody_engine;

extern const nbody_engine nbody_engine_cuda;
extern const nbody_engine nbody_engine_cpu;

extern const demo_solver nbody_solver;
