#include <fftw3.h>
#include <omp.h>
#include <stdlib.h>

#include "demo/compute/fft.h"
#include "demo/compute/processor.h"
#include "demo/say.h"

typedef struct cpu_plan {
    demo_fft_kind kind;
    fftwf_plan fftw;
} cpu_plan;

// ESTIMATE always picks the same algorithm, so a seed gives the same bits on every run.
static fftwf_plan plan_for(demo_fft_shape shape, void *from, void *to) {
    const int sides[] = {shape.height, shape.width}, stored[] = {shape.height, shape.pitch};
    const int reals = shape.height * shape.width, waves = shape.height * shape.pitch;
    fftwf_plan_with_nthreads(omp_get_max_threads());
    if (shape.kind == DEMO_FFT_TO_HALF_PLANES)
        return fftwf_plan_many_dft_r2c(2, sides, shape.count, from, sides, 1, reals, to, stored, 1,
                                       waves, FFTW_ESTIMATE);
    if (shape.kind == DEMO_FFT_TO_REAL_PLANES)
        return fftwf_plan_many_dft_c2r(2, sides, shape.count, from, stored, 1, waves, to, sides, 1,
                                       reals, FFTW_ESTIMATE);
    const int sign = shape.kind == DEMO_FFT_COMPLEX_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    return fftwf_plan_many_dft(2, sides, shape.count, from, stored, 1, waves, to, stored, 1, waves,
                               sign, FFTW_ESTIMATE);
}

static void *create(demo_fft_shape shape, void *from, void *to) {
    cpu_plan *plan = demo_processor_cpu.allocate(sizeof *plan);
    if (!plan)
        return NULL;
    *plan = (cpu_plan){shape.kind, fftwf_init_threads() ? plan_for(shape, from, to) : NULL};
    if (plan->fftw)
        return plan;
    demo_say("FFTW could not plan a transform of %d x %d", shape.width, shape.height);
    free(plan);
    return NULL;
}

static bool run(void *state, void *from, void *to, ferry_stream stream) {
    (void)stream;
    const cpu_plan *plan = state;
    if (plan->kind == DEMO_FFT_TO_HALF_PLANES)
        fftwf_execute_dft_r2c(plan->fftw, from, to);
    else if (plan->kind == DEMO_FFT_TO_REAL_PLANES)
        fftwf_execute_dft_c2r(plan->fftw, from, to);
    else
        fftwf_execute_dft(plan->fftw, from, to);
    return true;
}

static void destroy(void *plan) {
    if (plan)
        fftwf_destroy_plan(((cpu_plan *)plan)->fftw);
    free(plan);
}

const demo_fft demo_fft_cpu = {create, run, destroy};
