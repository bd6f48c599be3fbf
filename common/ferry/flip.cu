#include <stdint.h>

#include "flip.h"

// A block swaps a row of the lower half with its mirror image in the upper half.
template <typename Word>
static __global__ void flip(Word *data, size_t words_in_row, int height, int slices) {
    for (int slice = blockIdx.y; slice < slices; slice += gridDim.y) {
        Word *low = data + ((size_t)slice * height + blockIdx.x) * words_in_row;
        Word *high = low + (height - 1 - 2 * blockIdx.x) * words_in_row;
        for (size_t i = threadIdx.x; i < words_in_row; i += blockDim.x) {
            const Word word = low[i];
            low[i] = high[i];
            high[i] = word;
        }
    }
}

template <typename Word>
static int launch(void *data, size_t row_bytes, int height, int slices, cudaStream_t stream) {
    size_t words_in_row = row_bytes / sizeof(Word);
    void *arguments[] = {&data, &words_in_row, &height, &slices};
    const dim3 blocks(height / 2, min(slices, 65535));
    return cudaLaunchKernel((const void *)flip<Word>, blocks, 256, arguments, 0, stream);
}

int ferry_flip_launch(void *data, size_t row_bytes, int height, int slices, cudaStream_t stream) {
    if (height < 2)
        return cudaSuccess;
    const size_t alignment = (uintptr_t)data | row_bytes;
    if (alignment % sizeof(uint4) == 0)
        return launch<uint4>(data, row_bytes, height, slices, stream);
    if (alignment % sizeof(uint32_t) == 0)
        return launch<uint32_t>(data, row_bytes, height, slices, stream);
    return launch<uint8_t>(data, row_bytes, height, slices, stream);
}
