// Lorenz's equations. C++ and CUDA both compile this.
#pragma once

#include <cuda_runtime_api.h>

struct Point {
    float x, y, z;
};

inline __host__ __device__ Point advance(Point p) {
    const float dt = 0.003F;
    return {p.x + dt * 10 * (p.y - p.x), p.y + dt * (p.x * (28 - p.z) - p.y),
            p.z + dt * (p.x * p.y - 8 * p.z / 3)};
}

// Queues a kernel that advances the points, and copies them to the frame.
cudaError_t launch_flow(Point *points, Point *frame, int count, cudaStream_t stream);
