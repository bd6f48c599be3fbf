// The fluid on the CPU, with FFTW and OpenMP.
#include <fftw3.h>
#include <omp.h>
#include <stdlib.h>

#include "solver.h"

static bool do_stage(const fluid_step *step, fluid_stage stage, ferry_stream stream) {
    (void)stream;
#pragma omp parallel for
    for (int y = 0; y < step->size; y++) {
        const fluid_step own = *step; // which the compiler can see that no store changes
        for (int x = 0; x < own.size; x++)
            fluid_do_stage(&own, stage, x, y);
    }
    return true;
}

typedef struct projector {
    fluid_projection projection;
    fftwf_plan forward;
    fftwf_plan inverse;
} projector;

static bool project(void *state, ferry_stream stream) {
    (void)stream;
    const projector *self = state;
    const fluid_projection job = self->projection;
    fftwf_execute(self->forward);
#pragma omp parallel for
    for (int ky = 0; ky <= job.size / 2; ky++)
        for (int column = 0; column < job.size; column++)
            fluid_project_wave(job.to, column, ky, *job.diffusion, job.size);
    fftwf_execute(self->inverse);
    return true;
}

static void destroy_projector(void *state) {
    projector *self = state;
    if (self->forward)
        fftwf_destroy_plan(self->forward);
    if (self->inverse)
        fftwf_destroy_plan(self->inverse);
    free(self);
}

// ESTIMATE always picks the same algorithm, so a seed gives the same bits on every run.
static void *create_projector(fluid_projection job) {
    projector *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (projector){job};
    fftwf_complex *from = (fftwf_complex *)job.from, *to = (fftwf_complex *)job.to;
    if (fftwf_init_threads()) {
        fftwf_plan_with_nthreads(omp_get_max_threads());
        self->forward =
            fftwf_plan_dft_2d(job.size, job.size, from, to, FFTW_FORWARD, FFTW_ESTIMATE);
        self->inverse = fftwf_plan_dft_2d(job.size, job.size, to, to, FFTW_BACKWARD, FFTW_ESTIMATE);
    }
    if (self->forward && self->inverse)
        return self;
    demo_say("FFTW could not plan a transform of size %d", job.size);
    destroy_projector(self);
    return NULL;
}

const fluid_engine fluid_engine_cpu = {&demo_processor_cpu, do_stage, create_projector, project,
                                       destroy_projector};
