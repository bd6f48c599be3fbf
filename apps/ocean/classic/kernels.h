// The classic ocean's kernels. Each launcher queues one on the stream.
#pragma once

#include <cuda_runtime_api.h>

#include "patch.h"

// Time lives on the GPU, so that a step's graph never has to be edited.
typedef struct classic_clock {
    uint64_t now;
    uint64_t stride;
} classic_clock;

// All in device memory. The half plane has patch.size rows of `pitch` elements.
typedef struct classic_grids {
    classic_patch patch;
    int pitch;
    ocean_wave *waves;
    ocean_complex *spectrum;
    classic_clock *clock;
} classic_grids;

#ifdef __cplusplus
extern "C" {
#endif

// Fills the waves and zeroes the clock.
cudaError_t classic_launch_waves(const classic_grids *grids, cudaStream_t stream);

cudaError_t classic_launch_set_stride(const classic_grids *grids, uint64_t stride,
                                      cudaStream_t stream);

// Fills the spectrum for the time one stride ahead.
cudaError_t classic_launch_spectrum(const classic_grids *grids, cudaStream_t stream);

// Fills the frame's two planes of slopes from its heights, and moves the clock on by a stride.
cudaError_t classic_launch_slopes(const classic_grids *grids, float *frame, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
