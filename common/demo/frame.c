// One frame's journey: from a solver, through a channel.
#include <math.h>

#include "demo/run.h"

double demo_run_fixed_dt(const demo_run *run) {
    return run->options.dt >= 0 ? run->options.dt : DEMO_DEFAULT_DT;
}

// The step needs this very picture, so there is no running a frame behind.
static bool fetch_input(demo_run *run, const void **input) {
    const ferry_view *view = NULL;
    if (run->input && !(demo_ferry_succeeded(ferry_channel_submit(run->input)) &&
                        demo_ferry_succeeded(ferry_channel_drain(run->input, &view))))
        return false;
    *input = view ? view->data : NULL;
    return true;
}

static bool begin_frame(demo_run *run, demo_frame *frame) {
    const ferry_frame *slot = NULL;
    if (run->channel && !demo_ferry_succeeded(ferry_channel_begin(run->channel, &slot)))
        return false;
    frame->data = slot ? slot->data : run->undrawn.data;
    frame->bytes = slot ? slot->bytes : run->undrawn.bytes;
    return true;
}

static bool submit_frame(demo_run *run, size_t bytes, size_t room) {
    return !run->channel ||
           demo_ferry_succeeded(bytes == room ? ferry_channel_submit(run->channel)
                                              : ferry_channel_submit_bytes(run->channel, bytes));
}

// With some to spare, so that a mesh that grows steadily does not do this at every step.
static bool make_room(demo_run *run, size_t needed) {
    const size_t bytes = needed + needed / 2;
    if (run->channel)
        return demo_ferry_succeeded(ferry_channel_resize(run->channel, bytes));
    const demo_processor *processor = demo_run_processor(run);
    if (!processor->finish(run->info->stream))
        return false;
    processor->release(run->undrawn.data);
    return demo_run_make_undrawn_frame(run, bytes);
}

static bool take_timed_steps(demo_run *run, double dt, int steps, demo_frame room) {
    if (!demo_stopwatch_start(&run->stopwatch))
        return false;
    for (int i = 0; i < steps; i++) {
        run->last_frame = room;
        if (!run->solver->step(run->simulation, dt, &run->last_frame))
            return false;
        run->seconds += dt;
    }
    run->frames += steps;
    return demo_stopwatch_stop(&run->stopwatch, steps);
}

// With no steps it sends the present state again. The input has been painted.
static bool send_frame(demo_run *run, double dt, int steps, float *state) {
    demo_frame room = {.stream = run->info->stream}, *frame = &run->last_frame;
    if (!fetch_input(run, &room.input))
        return false;
    for (;; steps = 0) {
        if (!begin_frame(run, &room))
            return false;
        *frame = room;
        if (!(steps > 0 ? take_timed_steps(run, dt, steps, room)
                        : run->solver->step(run->simulation, 0, frame)))
            return false;
        if (frame->bytes <= room.bytes)
            return (!state || run->solver->read(run->simulation, frame, state)) &&
                   submit_frame(run, frame->bytes, room.bytes);
        if (!submit_frame(run, 0, room.bytes) || !make_room(run, frame->bytes))
            return false;
    }
}

bool demo_run_advance(demo_run *run, double dt, int steps) {
    return demo_run_paint_input(run, dt) && send_frame(run, dt, steps, NULL);
}

bool demo_run_resubmit(demo_run *run, float *state) {
    // With GL lost there is no input to step on, so the state is read as the last step left it.
    if (run->layout.has_input && run->window && !run->input)
        return !state || run->solver->read(run->simulation, &run->last_frame, state);
    return demo_run_paint_input(run, 0) && send_frame(run, 0, 0, state);
}

bool demo_run_pass_unseen(demo_run *run, double dt) {
    if (!run->solver->skip)
        return demo_run_advance(run, dt, 1);
    run->solver->skip(run->simulation, dt);
    run->seconds += dt;
    run->frames++;
    return true;
}

// The milliseconds since the last call, once GL has finished.
static double lap(double *since) {
    glFinish();
    const double before = *since;
    *since = demo_now();
    return 1e3 * (*since - before);
}

// Whatever passes between asking for a frame and GL's having it, and is not the step, is the copy.
bool demo_run_time_frame(demo_run *run, double dt, demo_timing *timing) {
    double since = 0;
    lap(&since);
    if (!demo_run_paint_input(run, dt))
        return false;
    const double drawing_input = lap(&since);
    const ferry_view *view = NULL;
    if (!send_frame(run, dt, 1, NULL) ||
        !demo_ferry_succeeded(ferry_channel_drain(run->channel, &view)))
        return false;
    const double journey = lap(&since);
    if (!demo_run_paint(run, true) || !demo_stopwatch_finish(&run->stopwatch))
        return false;
    timing->ms[DEMO_STAGE_DRAW] = drawing_input + lap(&since);
    timing->ms[DEMO_STAGE_COMPUTE] = run->stopwatch.last_ms;
    timing->ms[DEMO_STAGE_COPY] = fmax(journey - run->stopwatch.last_ms, 0);
    return true;
}

// Measuring is kept to a twentieth of the time.
bool demo_run_measure(demo_run *run) {
    const double started = demo_now();
    if (run->layout.gauge && !run->solver->measure(run->simulation, &run->gauge, run->info->stream))
        return false;
    run->gauge_due = started + fmax(20 * (demo_now() - started), 0.5);
    return true;
}
