// A demo's solver, run by a test on either processor.
#pragma once

#include "demo/demo.h"

typedef struct simulation {
    const demo_solver *solver;
    void *instance;
    demo_frame room;
    demo_frame frame; // as the last step left it
    float *state;     // on the host, as the last call left it
} simulation;

// With the argument "gpu", it runs on a GPU, or the test ends as "skipped".
void simulation_choose(int argc, char **argv, const demo_solver *solver);
bool simulation_is_on_gpu(void);
ferry_stream simulation_stream(void);

simulation simulation_open(const void *settings, uint32_t seed, size_t frame_bytes,
                           size_t state_floats);
void simulation_run(simulation *self, double dt, int steps);
void simulation_close(simulation *self);
