#include "demo/verify.h"

#include <math.h>

#include "demo/interrupt.h"

double demo_relative_error(const float *values, const float *reference, size_t count) {
    double error_squared = 0, norm_squared = 0;
    for (size_t i = 0; i < count; i++) {
        const double expected = (double)reference[i], difference = (double)values[i] - expected;
        error_squared += difference * difference;
        norm_squared += expected * expected;
    }
    return error_squared == 0 ? 0 : sqrt(error_squared / norm_squared);
}

static bool replay(const demo_run *run, void *simulation, void *frame, float *state) {
    const demo_solver *cpu = run->layout.cpu;
    // The run began by sending its initial state, which may have left a mark, such as foam.
    if (!cpu->step(simulation, 0, frame, NULL))
        return false;
    for (int64_t step = 0; step < run->frames; step++) {
        if (demo_interrupted())
            return DEMO_FAIL("interrupted, so nothing was verified");
        demo_progress("CPU step", step, run->frames);
        if (!cpu->step(simulation, demo_run_fixed_dt(run), frame, NULL))
            return false;
    }
    demo_progress_end();
    return cpu->step(simulation, 0, frame, NULL) && cpu->read(simulation, frame, state, NULL);
}

bool demo_verify(const demo_run *run, const float *state, double *error) {
    const demo_solver *cpu = run->layout.cpu;
    const size_t count = run->layout.state_floats;
    float *reference = cpu->processor->allocate(count * sizeof *reference);
    void *frame = reference ? cpu->processor->allocate(run->layout.frame_bytes) : NULL;
    void *simulation = frame ? cpu->create(run->settings, (uint32_t)run->options.seed, NULL) : NULL;

    const bool replayed = simulation && replay(run, simulation, frame, reference);
    if (replayed)
        *error = demo_relative_error(state, reference, count);

    if (simulation)
        cpu->destroy(simulation);
    cpu->processor->release(frame);
    cpu->processor->release(reference);
    return replayed;
}
