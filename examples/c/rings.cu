#include "rings.h"

static __global__ void paint(rings_picture picture) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < picture.width)
        rings_paint(picture, column, blockIdx.y);
}

const char *rings_launch(rings_picture picture, ferry_stream stream) {
    paint<<<dim3((picture.width + 127) / 128, picture.height), 128, 0, stream>>>(picture);
    const cudaError_t error = cudaGetLastError();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
