#include "support/simulation.h"

#include "support/gpu.h"

static const demo_solver *chosen;
static ferry *link;

void simulation_choose(int argc, char **argv, const demo_solver *solver) {
    chosen = solver;
    if (argc < 2 || strcmp(argv[1], "gpu") != 0)
        return;
    gpu_or_skip();
    if (ferry_open(&(ferry_desc){0}, &link) != FERRY_OK || (solver->obstacle && solver->obstacle()))
        exit(EXIT_FAILURE);
}

bool simulation_is_on_gpu(void) {
    return link != NULL;
}

ferry_stream simulation_stream(void) {
    return link ? ferry_get_info(link)->stream : NULL;
}

simulation simulation_open(const void *settings, uint32_t seed, size_t frame_bytes,
                           size_t state_floats) {
    simulation self = {chosen,
                       chosen->create(settings, seed, simulation_stream()),
                       {demo_processor_of(simulation_stream())->allocate(frame_bytes),
                        simulation_stream(), frame_bytes},
                       .state = malloc(state_floats * sizeof(float))};
    assert_true(self.instance && self.room.data && self.state);
    simulation_run(&self, 0, 1);
    return self;
}

void simulation_run(simulation *self, double dt, int steps) {
    for (int i = 0; i < steps; i++) {
        self->frame = self->room;
        assert_true(self->solver->step(self->instance, dt, &self->frame));
    }
    assert_true(self->solver->read(self->instance, &self->frame, self->state));
}

void simulation_close(simulation *self) {
    self->solver->destroy(self->instance);
    demo_processor_of(simulation_stream())->release(self->room.data);
    free(self->state);
}
