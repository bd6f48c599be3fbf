// The kernel, which the port leaves as it is.
#pragma once

#include <cuda_runtime_api.h>

enum {
    WAVE_SIDE = 128,
    WAVE_POINTS = WAVE_SIDE * WAVE_SIDE,
    WAVE_BYTES = WAVE_POINTS * 2 * sizeof(float),
};

#ifdef __cplusplus
extern "C" {
#endif

// Queues a kernel that writes each point's x and y.
cudaError_t wave_launch(float *points, int step, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
