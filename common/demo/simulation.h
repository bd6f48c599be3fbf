// A solver at work on a device.
#pragma once

#include "compute/timer.h"
#include "demo/solver.h"

typedef struct demo_simulation {
    const demo_solver *solver;
    void *self;
    compute_device device;
    compute_timer timer;
    demo_frame frame; // as the last step left it
    double seconds;   // that it has simulated
    double metric;    // what it last measured, or NaN
} demo_simulation;

// A counting device, after the solver has taken its memory from it.
compute_device demo_simulation_count(const demo_solver *solver, const demo_setup *setup,
                                     bool on_gpu);

// Its frames are plain memory of this size, until it is given a channel. NULL if it fails.
demo_simulation *demo_simulation_create(const demo_solver *solver, const demo_setup *setup,
                                        compute_device device, size_t frame_bytes);
void demo_simulation_destroy(demo_simulation *simulation); // accepts NULL

// Takes timed steps in a frame that has been begun. With no steps, it only fills the frame.
bool demo_simulation_step(demo_simulation *simulation, double dt, int steps);
bool demo_simulation_tune(demo_simulation *simulation, const demo_setup *setup);

// These come before and after the steps.
bool demo_frame_begin(demo_frame *frame);
bool demo_frame_submit(const demo_frame *frame);
