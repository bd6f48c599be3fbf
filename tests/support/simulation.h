// A demo's solver, run by a test on either processor.
#pragma once

#include "demo/demo.h"

typedef struct simulation {
    const demo_solver *solver;
    void *instance;
    void *frame;
    float *state; // on the host, as the last call left it
} simulation;

// With the argument "gpu", chooses `cuda`, or ends the test as "skipped". Otherwise `cpu`.
void simulation_choose(int argc, char **argv, const demo_solver *cuda, const demo_solver *cpu);
bool simulation_is_on_gpu(void);
ferry_stream simulation_stream(void);

simulation simulation_open(const void *settings, uint32_t seed, size_t frame_bytes,
                           size_t state_floats);
void simulation_run(simulation *self, double dt, int steps);
void simulation_close(simulation *self);
