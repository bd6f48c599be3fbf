#include "support/simulation.h"

#include "support/gpu.h"

static const demo_solver *chosen;
static ferry *link;

void simulation_choose(int argc, char **argv, const demo_solver *cuda, const demo_solver *cpu) {
    chosen = cpu;
    if (argc < 2 || strcmp(argv[1], "gpu") != 0)
        return;
    gpu_or_skip();
    if (ferry_open(&(ferry_desc){0}, &link) != FERRY_OK || (cuda->obstacle && cuda->obstacle()))
        exit(EXIT_FAILURE);
    chosen = cuda;
}

bool simulation_is_on_gpu(void) {
    return link != NULL;
}

ferry_stream simulation_stream(void) {
    return link ? ferry_get_info(link)->stream : NULL;
}

simulation simulation_open(const void *settings, uint32_t seed, size_t frame_bytes,
                           size_t state_floats) {
    simulation self = {chosen, chosen->create(settings, seed, simulation_stream()),
                       chosen->processor->allocate(frame_bytes),
                       malloc(state_floats * sizeof(float))};
    assert_true(self.instance && self.frame && self.state);
    simulation_run(&self, 0, 1);
    return self;
}

void simulation_run(simulation *self, double dt, int steps) {
    for (int i = 0; i < steps; i++)
        assert_true(self->solver->step(self->instance, dt, self->frame, simulation_stream()));
    assert_true(self->solver->read(self->instance, self->frame, self->state, simulation_stream()));
}

void simulation_close(simulation *self) {
    self->solver->destroy(self->instance);
    self->solver->processor->release(self->frame);
    free(self->state);
}
