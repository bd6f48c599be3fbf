// The order of a step is written once, in solver.c. An engine runs its parts on one processor.
#pragma once

#include "settings.h"
#include "stages.h"

// Takes pressure and viscosity out of `from`, and leaves the result in `to`.
typedef struct fluid_projection {
    int size;
    fluid_vector *from;
    fluid_vector *to;
    const float *diffusion;
} fluid_projection;

typedef struct fluid_engine {
    const demo_processor *processor;
    bool (*do_stage)(const fluid_step *step, fluid_stage stage, ferry_stream stream);

    // A projector is a projection that is ready to run.
    void *(*create_projector)(fluid_projection projection);
    bool (*project)(void *projector, ferry_stream stream);
    void (*destroy_projector)(void *projector);
} fluid_engine;

extern const fluid_engine fluid_engine_cuda;
extern const fluid_engine fluid_engine_cpu;

extern const demo_solver fluid_solver_cuda;
extern const demo_solver fluid_solver_cpu;
