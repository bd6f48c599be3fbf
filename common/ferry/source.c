// A source that only the compute GPU reaches is ordered by events, and nothing waits. For any other
// the host waits: its memory may be reused as soon as the call returns, and if one GPU waited for
// another, a fault would hang it.
#include "ferry/cuda.h"
#include "ferry/gpu.h"

ferry_source_place ferry_source_find(const ferry_ends *ends, const void *data) {
    // The cpu route is also the way round a driver that hangs. Without one there is no GPU memory.
    struct cudaPointerAttributes memory;
    if ((!FERRY_ON_GPU(ends) && !ferry_cuda.driver_is_loaded()) ||
        !FERRY_CUDA_QUIETLY(cudaPointerGetAttributes, &memory, data))
        return (ferry_source_place){0};
    const bool managed = memory.type == cudaMemoryTypeManaged;
    return (ferry_source_place){managed || memory.type == cudaMemoryTypeDevice, memory.device,
                                managed || memory.type == cudaMemoryTypeHost};
}

static ferry_status follow(const ferry_ends *ends, cudaStream_t first, cudaStream_t second) {
    if (first == second)
        return FERRY_OK;
    FERRY_TRY_CUDA(cudaEventRecord, ends->handover, first);
    FERRY_TRY_CUDA(cudaStreamWaitEvent, second, ends->handover, 0);
    return FERRY_OK;
}

// On the cpu route the frame is GL's mapping, where no kernel can turn the rows over.
static ferry_status copy_each_row(ferry_rows rows, cudaStream_t stream) {
    const size_t height = (size_t)rows.level.height, bytes = rows.level.row_bytes;
    for (size_t row = 0; row < height * (size_t)rows.level.slices; row++)
        FERRY_TRY_CUDA(cudaMemcpyAsync, (char *)rows.to + ferry_flipped(row, height) * bytes,
                       (const char *)rows.from + row * rows.pitch, bytes, cudaMemcpyDefault,
                       stream);
    return FERRY_OK;
}

static ferry_status copy_level(const ferry_ends *ends, ferry_rows rows, cudaStream_t stream) {
    const ferry_level level = rows.level;
    if (rows.flip && !FERRY_ON_GPU(ends))
        return FERRY_TRACED(FERRY_TRACE_COPY, copy_each_row(rows, stream));
    if (rows.pitch == level.row_bytes)
        FERRY_TRY_COPY(cudaMemcpyAsync, rows.to, rows.from, level.bytes, cudaMemcpyDefault, stream);
    else
        FERRY_TRY_COPY(cudaMemcpy2DAsync, rows.to, level.row_bytes, rows.from, rows.pitch,
                       level.row_bytes, level.bytes / level.row_bytes, cudaMemcpyDefault, stream);
    if (!rows.flip)
        return FERRY_OK;
    const int error =
        ferry_cuda.launch_flip(rows.to, level.row_bytes, level.height, level.slices, stream);
    return ferry_cuda_check((cudaError_t)error, "launching a kernel");
}

static ferry_status copy(const ferry_ends *ends, const ferry_rows *levels, int count,
                         cudaStream_t stream) {
    for (int i = 0; i < count; i++)
        FERRY_TRY(copy_level(ends, levels[i], stream));
    return FERRY_OK;
}

// The cpu route has no stream, so it copies on the source's.
static ferry_status await_source(const ferry_ends *ends, const ferry_source *source,
                                 const ferry_rows *levels, int count) {
    if (!FERRY_ON_GPU(ends))
        FERRY_TRY(copy(ends, levels, count, source->stream));
    FERRY_TRY_WAIT(cudaStreamSynchronize, source->stream);
    return FERRY_OK;
}

ferry_status ferry_source_fetch(const ferry_ends *ends, const ferry_source *source,
                                ferry_source_place place, const ferry_rows *levels, int count) {
    if (FERRY_ON_GPU(ends) && place.on_gpu && place.device == ends->device && !place.is_shared) {
        FERRY_TRY(follow(ends, source->stream, ends->compute));
        FERRY_TRY(copy(ends, levels, count, ends->compute));
        return follow(ends, ends->compute, source->stream);
    }
    // Each GPU has a default stream of its own, so the source's GPU must be current.
    int current = 0;
    FERRY_TRY_CUDA(cudaGetDevice, &current);
    if (place.on_gpu)
        FERRY_TRY_CUDA(cudaSetDevice, place.device);
    const ferry_status status = await_source(ends, source, levels, count);
    FERRY_TRY_CUDA(cudaSetDevice, current);
    if (status != FERRY_OK || !FERRY_ON_GPU(ends))
        return status;
    FERRY_TRY(copy(ends, levels, count, ends->compute));
    return ferry_gpu_finish(ends);
}
