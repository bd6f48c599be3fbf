// The fluid on the CPU, with FFTW and OpenMP.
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

static bool project(fluid_projector *self, ferry_stream stream) {
    demo_fft_cpu.run(self->forward, self->from, self->to, stream);
#pragma omp parallel for
    for (int ky = 0; ky <= self->size / 2; ky++)
        for (int column = 0; column < self->size; column++)
            fluid_project_wave(self->to, column, ky, *self->diffusion, self->size);
    return demo_fft_cpu.run(self->inverse, self->to, self->to, stream);
}

const fluid_engine fluid_engine_cpu = {&demo_processor_cpu, &demo_fft_cpu, do_stage, project};
