// Kernels that reach an array through a surface object and through a texture object.
#include <cuda_runtime.h>

#include "library/array_kernels.h"

static __global__ void paint(cudaSurfaceObject_t surface, unsigned char frame) {
    surf2Dwrite(make_uchar4(threadIdx.x, blockIdx.x, frame, 255), surface, 4 * threadIdx.x,
                blockIdx.x);
}

static __global__ void sample(cudaTextureObject_t texture, float4 *colours) {
    colours[blockIdx.x * blockDim.x + threadIdx.x] =
        tex2D<float4>(texture, threadIdx.x + 0.5F, blockIdx.x + 0.5F);
}

static cudaResourceDesc resource_of(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

bool paint_array(cudaArray_t array, int number, cudaStream_t stream) {
    const cudaResourceDesc resource = resource_of(array);
    cudaSurfaceObject_t surface = 0;
    if (cudaCreateSurfaceObject(&surface, &resource) != cudaSuccess)
        return false;
    paint<<<ARRAY_HEIGHT, ARRAY_WIDTH, 0, stream>>>(surface, number);
    return cudaStreamSynchronize(stream) == cudaSuccess &&
           cudaDestroySurfaceObject(surface) == cudaSuccess;
}

bool sample_array(cudaArray_t array, float *locked, cudaStream_t stream) {
    const cudaResourceDesc resource = resource_of(array);
    cudaTextureDesc reading = {};
    reading.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t texture = 0;
    if (cudaCreateTextureObject(&texture, &resource, &reading, nullptr) != cudaSuccess)
        return false;
    sample<<<ARRAY_HEIGHT, ARRAY_WIDTH, 0, stream>>>(texture, (float4 *)locked);
    return cudaStreamSynchronize(stream) == cudaSuccess &&
           cudaDestroyTextureObject(texture) == cudaSuccess;
}
