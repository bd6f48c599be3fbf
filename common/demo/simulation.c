#include "demo/simulation.h"

#include <math.h>
#include <stdlib.h>

compute_device demo_simulation_count(const demo_solver *solver, const demo_setup *setup,
                                     bool on_gpu) {
    compute_device counter = compute_counter(on_gpu);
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
