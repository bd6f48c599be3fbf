// The order of a step is written once, in solver.c. An engine runs its parts on one processor.
#pragma once

#include "demo/compute/fft.h"
#include "settings.h"
#include "stages.h"

// Takes pressure and viscosity out of `from`, and leaves the result in `to`.
typedef struct fluid_projector {
    int size;
    fluid_vector *from;
    fluid_vector *to;
    const float *diffusion;
    void *forward; // the FFTs' plans
    void *inverse;
    struct demo_graphs *graphs; // the CUDA engine's own, once it has run
} fluid_projector;

typedef struct fluid_engine {
    const demo_processor *processor;
    const demo_fft *fft;
    bool (*do_stage)(const fluid_step *step, fluid_stage stage, ferry_stream stream);
    bool (*project)(fluid_projector *projector, ferry_stream stream);
    void (*forget)(fluid_projector *projector); // frees its graphs
} fluid_engine;

extern const fluid_engine fluid_engine_cuda;
extern const fluid_engine fluid_engine_cpu;

extern const demo_solver fluid_solver;
