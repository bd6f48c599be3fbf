// The ocean's kernels. Each launcher queues one on the stream.
#pragma once

#include <cuda_runtime_api.h>

#include "surface.h"

// The arrays are in device memory. A half plane has sea.size rows of `pitch` cells.
typedef struct ocean_grids {
    ocean_sea sea;
    int pitch;
    ocean_train *trains;    // [cascade][row][nx]
    ocean_complex *spectra; // [field][cascade][row][nx]
    float *state;
} ocean_grids;

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t ocean_launch_tune(const ocean_grids *grids, uint64_t now, cudaStream_t stream);
cudaError_t ocean_launch_spectra(const ocean_grids *grids, uint64_t now, cudaStream_t stream);
cudaError_t ocean_launch_surface(const ocean_grids *grids, float foam_left, demo_texel *frame,
                                 cudaStream_t stream);

#ifdef __cplusplus
}
#endif
