// The test pattern that a route must carry before it is trusted. C and CUDA both compile this.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct CUstream_st;

#ifdef __CUDACC__
#define FERRY_PATTERN_MATH static inline __host__ __device__
#else
#define FERRY_PATTERN_MATH static inline
#endif

// Differs from word to word and from salt to salt, so shifted, stale and zeroed data all show.
FERRY_PATTERN_MATH uint32_t ferry_pattern_word(size_t index, uint32_t salt) {
    const uint32_t mixed = ((uint32_t)index + 1U) * 0x9e3779b1U + salt * 0x85ebca6bU;
    return mixed ^ (mixed >> 15U);
}

// Writes word `index` of the pattern into `data`, which holds `bytes` bytes from word `first` on.
FERRY_PATTERN_MATH void ferry_pattern_store(void *data, size_t bytes, size_t first, size_t index,
                                            uint32_t salt) {
    const uint32_t word = ferry_pattern_word(first + index, salt);
    if (4 * index + 4 <= bytes)
        ((uint32_t *)data)[index] = word;
    else
        for (size_t byte = 4 * index; byte < bytes; byte++)
            ((unsigned char *)data)[byte] = (unsigned char)(word >> (8 * (byte % 4)));
}

// Fills host memory with the pattern, from word `first` on.
static inline void ferry_pattern_fill(void *data, size_t bytes, size_t first, uint32_t salt) {
    for (size_t word = 0; 4 * word < bytes; word++)
        ferry_pattern_store(data, bytes, first, word, salt);
}

#ifdef __cplusplus
extern "C" {
#endif

// Queues a kernel that fills device memory with the pattern. Returns a cudaError_t.
int ferry_pattern_launch(void *data, size_t bytes, uint32_t salt, struct CUstream_st *stream);

// Lists the architectures that the kernel was compiled for, and returns how many there are.
int ferry_pattern_architectures(int *architectures, int capacity);

#ifdef __cplusplus
}
#endif
