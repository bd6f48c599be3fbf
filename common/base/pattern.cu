#include "base/pattern.h"

static __global__ void fill_pattern(void *data, size_t bytes, uint32_t salt) {
    const size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t word = blockIdx.x * blockDim.x + threadIdx.x; 4 * word < bytes; word += stride)
        ferry_pattern_store(data, bytes, 0, word, salt);
}

int ferry_pattern_launch(void *data, size_t bytes, uint32_t salt, struct CUstream_st *stream) {
    // Unlike <<<...>>>, this returns its own result, and not an error that the program left behind.
    void *arguments[] = {&data, &bytes, &salt};
    const size_t threads = 256, blocks = bytes / 4 / threads + 1;
    return cudaLaunchKernel((const void *)fill_pattern, blocks < 1024 ? blocks : 1024, threads,
                            arguments, 0, stream);
}

int ferry_pattern_architectures(int *architectures, int capacity) {
    static const int compiled[] = {__CUDA_ARCH_LIST__};
    int count = 0;
    for (const int architecture : compiled)
        if (count < capacity)
            architectures[count++] = architecture / 10;
    return count;
}
