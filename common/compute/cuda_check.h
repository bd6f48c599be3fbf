// Checking CUDA's results in a demo.
#pragma once

#include <cuda_runtime_api.h>

#include "base/say.h"

bool demo_cuda_succeeded(cudaError_t error, const char *call);

// Calls a function that returns a cudaError_t, and gives true if it succeeded.
#define DEMO_CUDA(function, ...) demo_cuda_succeeded(function(__VA_ARGS__), #function)
