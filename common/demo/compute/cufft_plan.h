// A batch of square inverse FFTs, from half planes to real ones, in one cuFFT plan.
#pragma once

#include "demo/compute/cufft_loader.h"

// Starts zeroed.
typedef struct demo_inverse_fft {
    cufftHandle plan;
    bool planned;
} demo_inverse_fft;

// A row needs size / 2 + 1 elements. Padded to whole cache lines, its columns transform faster.
static inline int demo_half_plane_pitch(int size) {
    return size / 2 + 16;
}

bool demo_inverse_fft_create(demo_inverse_fft *fft, int size, int count);
// Overwrites the half planes too.
bool demo_inverse_fft_queue(const demo_inverse_fft *fft, void *half_planes, float *planes,
                            cudaStream_t stream);
void demo_inverse_fft_destroy(const demo_inverse_fft *fft);
