// The fluid on a GPU. A projection is five short kernels, so it is launched as one graph. What it
// needs to know of the step, the stage before it leaves in device memory.
#include <stdlib.h>

#include "demo/compute/graphs.h"
#include "kernels.h"
#include "solver.h"

static bool do_stage(const fluid_step *step, fluid_stage stage, cudaStream_t stream) {
    return DEMO_CUDA(fluid_launch_stage, step, stage, stream);
}

static bool queue_projection(void *projector, void *to, cudaStream_t stream) {
    const fluid_projector *self = projector;
    return demo_fft_cuda.run(self->forward, self->from, to, stream) &&
           DEMO_CUDA(fluid_launch_projection, to, self->diffusion, self->size, stream) &&
           demo_fft_cuda.run(self->inverse, to, to, stream);
}

static bool project(fluid_projector *self, cudaStream_t stream) {
    if (!self->graphs) {
        self->graphs = demo_processor_cpu.allocate(sizeof *self->graphs);
        if (!self->graphs)
            return false;
        *self->graphs = (demo_graphs){queue_projection, self};
    }
    return demo_graphs_launch(self->graphs, self->to, stream);
}

static void forget(fluid_projector *self) {
    demo_graphs_destroy(self->graphs);
    free(self->graphs);
}

const fluid_engine fluid_engine_cuda = {&demo_processor_cuda, &demo_fft_cuda, do_stage, project,
                                        forget};
