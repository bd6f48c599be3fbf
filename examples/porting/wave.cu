#include "wave.h"

static __global__ void wave(float2 *points, float time) {
    const float x = 1.6F * threadIdx.x / WAVE_SIDE - 0.8F, y = 1.6F * blockIdx.x / WAVE_SIDE - 0.8F;
    points[blockIdx.x * WAVE_SIDE + threadIdx.x] = {x + 0.08F * sinf(7 * y + time),
                                                    y + 0.08F * sinf(9 * x - time)};
}

cudaError_t wave_launch(float *points, int step, cudaStream_t stream) {
    wave<<<WAVE_SIDE, WAVE_SIDE, 0, stream>>>((float2 *)points, step / 30.0F);
    return cudaGetLastError();
}
