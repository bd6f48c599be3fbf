#include "demo/verify.h"

#include <math.h>
#include <stdlib.h>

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

static bool replay(const demo_run *run, void *simulation, demo_frame room, float *state) {
    const demo_solver *cpu = run->layout.cpu;
    demo_frame frame = room;
    // The run began by sending its initial state, which may have left a mark, such as foam.
    if (!cpu->skip && !cpu->step(simulation, 0, &frame))
        return false;
    for (int64_t step = 0; step < run->frames; step++) {
        if (demo_interrupted())
            return DEMO_FAIL("interrupted, so nothing was verified");
        demo_progress("CPU step", step, run->frames);
        frame = room;
        if (cpu->skip)
            cpu->skip(simulation, demo_run_fixed_dt(run));
        else if (!cpu->step(simulation, demo_run_fixed_dt(run), &frame))
            return false;
    }
    demo_progress_end();
    frame = room;
    return cpu->step(simulation, 0, &frame) && cpu->read(simulation, &frame, state);
}

// The CPU is given the input of the last step, which is the only one that it makes a frame of.
bool demo_verify(const demo_run *run, const float *state, double *error) {
    const demo_solver *cpu = run->layout.cpu;
    const size_t count = run->layout.state_floats, bytes = run->layout.frame_bytes;
    float *reference = demo_processor_cpu.allocate(count * sizeof *reference);
    void *frame = reference ? demo_processor_cpu.allocate(bytes) : NULL;
    void *input = frame && run->input ? demo_processor_cpu.allocate(bytes) : NULL;
    const bool ready =
        frame &&
        (!run->input || (input && demo_run_processor(run)->copy(input, run->last_frame.input, bytes,
                                                                run->info->stream)));
    void *simulation = ready ? cpu->create(run->settings, (uint32_t)run->options.seed, NULL) : NULL;

    const bool replayed =
        simulation && replay(run, simulation, (demo_frame){frame, NULL, bytes, input}, reference);
    const size_t first = run->layout.unverified_floats;
    if (replayed)
        *error = demo_relative_error(state + first, reference + first, count - first);

    if (simulation)
        cpu->destroy(simulation);
    free(input);
    free(frame);
    free(reference);
    return replayed;
}
