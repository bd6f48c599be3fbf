// Checking CUDA's results in a demo.
#pragma once

#include <cuda_runtime_api.h>

#include "demo/say.h"

bool demo_cuda_succeeded(cudaError_t error, const char *call);

// Calls a function that returns a cudaError_t, and gives true if it succeeded.
#define DEMO_CUDA(function, ...) demo_cuda_succeeded(function(__VA_ARGS__), #function)

// Copies device memory to the host, once the stream has finished with it.
static inline bool demo_cuda_read(void *host, const void *device, size_t bytes,
                                  cudaStream_t stream) {
    return DEMO_CUDA(cudaMemcpyAsync, host, device, bytes, cudaMemcpyDeviceToHost, stream) &&
           DEMO_CUDA(cudaStreamSynchronize, stream);
}
