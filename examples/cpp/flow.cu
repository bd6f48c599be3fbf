#include "flow.h"

static __global__ void flow(Point *points, Point *frame, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    points[i] = advance(points[i]);
    frame[i] = points[i];
}

cudaError_t launch_flow(Point *points, Point *frame, int count, cudaStream_t stream) {
    flow<<<(count + 255) / 256, 256, 0, stream>>>(points, frame, count);
    return cudaGetLastError();
}
