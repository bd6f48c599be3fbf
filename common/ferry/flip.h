// Turning images upside down, which no CUDA copy can do.
#pragma once

#include <stddef.h>

struct CUstream_st;

#ifdef __cplusplus
extern "C" {
#endif

// Queues a kernel that flips each of `slices` tightly packed images. Returns a cudaError_t.
int ferry_flip_launch(void *data, size_t row_bytes, int height, int slices,
                      struct CUstream_st *stream);

#ifdef __cplusplus
}
#endif
