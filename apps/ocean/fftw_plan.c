#include "fftw_plan.h"

#include <omp.h>

#include "demo/say.h"

// ESTIMATE always picks the same algorithm, so a seed gives the same bits on every run.
fftwf_plan ocean_fftw_plan(int size, int count, ocean_complex *spectra, float *planes) {
    fftwf_plan plan = NULL;
    if (fftwf_init_threads()) {
        fftwf_plan_with_nthreads(omp_get_max_threads());
        plan = fftwf_plan_many_dft_c2r(2, (const int[]){size, size}, count,
                                       (fftwf_complex *)spectra, NULL, 1, size * (size / 2 + 1),
                                       planes, NULL, 1, size * size, FFTW_ESTIMATE);
    }
    if (!plan)
        demo_say("FFTW could not plan a transform of size %d", size);
    return plan;
}
