#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

enum {
    ARRAY_WIDTH = 50,
    ARRAY_HEIGHT = 30,
};

#ifdef __cplusplus
extern "C" {
#endif

// Gives each pixel of an RGBA8 array the colour (x, y, number, 255).
bool paint_array(cudaArray_t array, int number, cudaStream_t stream);
// Reads each pixel as four floats, into page-locked memory.
bool sample_array(cudaArray_t array, float *locked, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
