// The fluid on a GPU. A projection is five short kernels, so it is launched as one graph. What it
// needs to know of the step, the stage before it leaves in device memory.
#include <stdlib.h>

#include "demo/compute/cufft_loader.h"
#include "demo/compute/graphs.h"
#include "kernels.h"
#include "solver.h"

static bool do_stage(const fluid_step *step, fluid_stage stage, cudaStream_t stream) {
    return DEMO_CUDA(fluid_launch_stage, step, stage, stream);
}

typedef struct projector {
    fluid_projection projection;
    cufftHandle plan;
    demo_graphs graphs;
} projector;

static bool queue_projection(void *state, void *to, cudaStream_t stream) {
    const projector *self = state;
    const fluid_projection *job = &self->projection;
    return DEMO_CUFFT(cufftSetStream, self->plan, stream) &&
           DEMO_CUFFT(cufftExecC2C, self->plan, (cufftComplex *)job->from, to, CUFFT_FORWARD) &&
           DEMO_CUDA(fluid_launch_projection, to, job->diffusion, job->size, stream) &&
           DEMO_CUFFT(cufftExecC2C, self->plan, to, to, CUFFT_INVERSE);
}

static bool project(void *state, cudaStream_t stream) {
    projector *self = state;
    return demo_graphs_launch(&self->graphs, self->projection.to, stream);
}

static void *create_projector(fluid_projection job) {
    projector *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (projector){job, .graphs = {queue_projection, self}};
    int sides[] = {job.size, job.size};
    if (DEMO_CUFFT(cufftPlanMany, &self->plan, 2, sides, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1))
        return self;
    free(self);
    return NULL;
}

static void destroy_projector(void *state) {
    projector *self = state;
    demo_graphs_destroy(&self->graphs);
    DEMO_CUFFT(cufftDestroy, self->plan);
    free(self);
}

const fluid_engine fluid_engine_cuda = {&demo_processor_cuda, do_stage, create_projector, project,
                                        destroy_projector};
