#include "demo/compute/cufft_plan.h"

bool demo_inverse_fft_create(demo_inverse_fft *fft, int size, int count) {
    const int pitch = demo_half_plane_pitch(size);
    int plane[] = {size, size}, half_plane[] = {size, pitch};
    fft->planned = DEMO_CUFFT(cufftPlanMany, &fft->plan, 2, plane, half_plane, 1, size * pitch,
                              plane, 1, size * size, CUFFT_C2R, count);
    return fft->planned;
}

bool demo_inverse_fft_queue(const demo_inverse_fft *fft, void *half_planes, float *planes,
                            cudaStream_t stream) {
    return DEMO_CUFFT(cufftSetStream, fft->plan, stream) &&
           DEMO_CUFFT(cufftExecC2R, fft->plan, half_planes, planes);
}

void demo_inverse_fft_destroy(const demo_inverse_fft *fft) {
    if (fft->planned)
        DEMO_CUFFT(cufftDestroy, fft->plan);
}
