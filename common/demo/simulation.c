#include "demo/simulation.h"

#include <math.h>
#include <stdlib.h>

#include "display/status.h"

compute_device demo_simulation_count(const demo_solver *solver, const demo_setup *setup,
                                     bool on_gpu) {
    compute_device counter = {&compute_backend_cpu, on_gpu, .counting = true};
    void *self = calloc(1, solver->bytes);
    if (self)
        solver->allocate(self, &counter, setup);
    free(self);
    return counter;
}

demo_simulation *demo_simulation_create(const demo_solver *solver, const demo_setup *setup,
                                        compute_device device, size_t frame_bytes) {
    demo_simulation *simulation = calloc(1, sizeof *simulation);
    void *self = calloc(1, solver->bytes);
    if (!simulation || !self) {
        free(simulation);
        free(self);
        ferry_say("out of memory");
        return NULL;
    }
    compute_device *own = &simulation->device;
    *simulation = (demo_simulation){
        solver, self, device, {own}, {.device = own, .room = frame_bytes}, .metric = (double)NAN};
    solver->allocate(self, own, setup);
    if (!own->failed && compute_timer_prepare(&simulation->timer) && solver->start(self, setup))
        return simulation;
    demo_simulation_destroy(simulation);
    return NULL;
}

void demo_simulation_destroy(demo_simulation *simulation) {
    if (!simulation)
        return;
    compute_close(&simulation->device);
    compute_timer_close(&simulation->timer);
    free(simulation->self);
    free(simulation);
}

bool demo_simulation_step(demo_simulation *simulation, double dt, int steps) {
    const demo_solver *solver = simulation->solver;
    if (steps == 0)
        return solver->step(simulation->self, 0, &simulation->frame);
    if (!compute_timer_start(&simulation->timer))
        return false;
    for (int i = 0; i < steps; i++) {
        if (!solver->step(simulation->self, dt, &simulation->frame))
            return false;
        simulation->seconds += dt;
    }
    return compute_timer_stop(&simulation->timer, steps);
}

bool demo_simulation_tune(demo_simulation *simulation, const demo_setup *setup) {
    const bool tuned =
        !simulation->solver->tune || simulation->solver->tune(simulation->self, setup);
    // The solver has kept what it had, so a later allocation may be tried.
    simulation->device.failed = false;
    return tuned;
}

// ---- Its frame ----------------------------------------------------------------------------------

bool demo_frame_begin(demo_frame *frame) {
    if (frame->channel) {
        const ferry_frame *slot = NULL;
        if (!ferry_succeeded(ferry_channel_begin(frame->channel, &slot)))
            return false;
        frame->data = slot->data;
        frame->room = slot->bytes;
    } else {
        if (!frame->plain)
            frame->plain = compute_allocate(frame->device, frame->room);
        frame->data = frame->plain;
    }
    frame->bytes = frame->room;
    return frame->data != NULL;
}

bool demo_frame_submit(const demo_frame *frame) {
    ferry_channel *channel = frame->channel;
    return !channel || ferry_succeeded(frame->bytes == frame->room
                                           ? ferry_channel_submit(channel)
                                           : ferry_channel_submit_bytes(channel, frame->bytes));
}

// A channel is resized between frames, so the one in hand is sent empty, and the resize drops it.
static bool grow(demo_frame *frame, size_t room) {
    frame->bytes = 0;
    if (!demo_frame_submit(frame) ||
        (frame->channel && !ferry_succeeded(ferry_channel_resize(frame->channel, room))))
        return false;
    compute_release(frame->device, frame->plain);
    frame->plain = NULL;
    frame->room = room;
    return demo_frame_begin(frame);
}

bool demo_frame_set_bytes(demo_frame *frame, size_t bytes) {
    // With some to spare, so that a mesh that grows steadily does not do this at every step.
    if (bytes > frame->room && !grow(frame, bytes + bytes / 2))
        return false;
    frame->bytes = bytes;
    return true;
}
