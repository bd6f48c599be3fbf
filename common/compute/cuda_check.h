// Checking CUDA's results.
#pragma once

#include <stdbool.h>

// For a function that both C and CUDA files call.
#ifdef __cplusplus
#define COMPUTE_EXTERN extern "C"
#else
#define COMPUTE_EXTERN extern
#endif

#if FERRY_WITH_CUDA
#include <cuda_runtime_api.h>

COMPUTE_EXTERN bool compute_cuda_succeeded(cudaError_t error, const char *call);

// Calls a function that returns a cudaError_t, and gives true if it succeeded.
#define COMPUTE_CUDA(function, ...) compute_cuda_succeeded(function(__VA_ARGS__), #function)
// A launch returns nothing, so this asks afterwards whether it was accepted.
#define COMPUTE_LAUNCHED() compute_cuda_succeeded(cudaGetLastError(), __func__)
#endif
