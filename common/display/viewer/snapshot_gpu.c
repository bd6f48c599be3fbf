// A snapshot on a GPU. The packing is queued on the program's own stream, which orders it both ways
// with no waiting. All else is on the snapshot's stream, which the program's work never waits for.
#include <cuda_runtime_api.h>

#include "base/cuda_error.h"
#include "display/error.h"
#include "display/viewer/cuda_thread.h"
#include "display/viewer/kernels.h"
#include "display/viewer/snapshot.h"

static bool succeeded(int error, const char *call) {
    if (error == cudaSuccess)
        return true;
    cudaGetLastError();
    ferry_status status =
        error == cudaErrorMemoryAllocation ? FERRY_ERROR_MEMORY : FERRY_ERROR_CUDA;
    if (ferry_cuda_error_is_fatal(error))
        status = FERRY_ERROR_DEVICE_LOST;
    return DISPLAY_FAIL(
        status, "%s",
        ferry_cuda_error_message(call, error, cudaGetErrorString((cudaError_t)error)).text);
}

#define CUDA(call, ...) succeeded((int)call(__VA_ARGS__), #call)

static bool select_gpu(const ferry_snapshot *self) {
    return CUDA(cudaSetDevice, self->device);
}

static bool allocate(ferry_snapshot *self, size_t bytes) {
    return select_gpu(self) && CUDA(cudaMalloc, (void **)&self->memory, bytes) &&
           CUDA(cudaStreamCreateWithFlags, &self->stream, cudaStreamNonBlocking) &&
           CUDA(cudaEventCreateWithFlags, &self->packed, cudaEventDisableTiming);
}

// A failure here must not replace the message of the one that matters.
static void free_memory(ferry_snapshot *self) {
    cudaSetDevice(self->device);
    if (self->packed) {
        cudaEventSynchronize(self->packed);
        cudaEventDestroy(self->packed);
    }
    if (self->stream) {
        cudaStreamSynchronize(self->stream);
        cudaStreamDestroy(self->stream);
    }
    if (self->memory)
        cudaFree(self->memory);
    cudaGetLastError();
}

// An array that is packed already needs only the GPU's own copy, which is faster than the kernel.
static bool queue_packing(const ferry_packing *job, ferry_stream stream) {
    const ptrdiff_t row_bytes = (ptrdiff_t)job->row_length * job->element_bytes;
    if (!ferry_has_tight_rows(job) || job->strides[0] != row_bytes)
        return CUDA(ferry_pack_launch, job, stream);
    return CUDA(cudaMemcpyAsync, job->to, job->from, (size_t)(row_bytes * job->height),
                cudaMemcpyDeviceToDevice, stream);
}

// A picture that was dropped may still be on its way here, on another stream.
static bool pack(ferry_snapshot *self, const ferry_packing *job, ferry_stream stream) {
    if (!CUDA(cudaStreamWaitEvent, stream, self->packed, 0) || !queue_packing(job, stream))
        return false;
    if (CUDA(cudaEventRecord, self->packed, stream))
        return true;
    cudaStreamSynchronize(stream); // nothing else will say when the memory is free again
    return false;
}

static bool has_arrived(const ferry_snapshot *self, bool *arrived) {
    if (!select_gpu(self))
        return false;
    const cudaError_t error = cudaEventQuery(self->packed);
    *arrived = error == cudaSuccess;
    return error == cudaErrorNotReady || succeeded((int)error, "cudaEventQuery");
}

static bool finish(const ferry_snapshot *self) {
    return CUDA(cudaStreamSynchronize, self->stream);
}

static bool read_bytes(const ferry_snapshot *self, void *to, const void *from, size_t bytes) {
    return select_gpu(self) &&
           CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDeviceToHost, self->stream) &&
           finish(self);
}

static bool find_range(const ferry_snapshot *self, ferry_range *range) {
    ferry_range parts[FERRY_RANGE_PARTS];
    if (!select_gpu(self) ||
        !CUDA(ferry_range_launch, &self->values, self->range_parts, self->stream) ||
        !read_bytes(self, parts, self->range_parts, sizeof parts))
        return false;
    *range = parts[0];
    for (int i = 1; i < FERRY_RANGE_PARTS; i++)
        *range = ferry_range_join(*range, parts[i]);
    return true;
}

static bool colour(const ferry_snapshot *self, const ferry_colouring *job) {
    return select_gpu(self) && CUDA(ferry_colour_launch, job, self->stream);
}

const ferry_snapshot_backend ferry_snapshot_on_gpu = {
    allocate, free_memory, pack, has_arrived, find_range, colour, read_bytes, finish};

// ---- Where the program's memory is --------------------------------------------------------------

// Where CUDA cannot start, all memory is the host's. But a lost GPU's must not be taken for that.
static bool find(const void *data, bool has_context, struct cudaPointerAttributes *memory) {
    *memory = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered};
    // Asked by a thread with no context, the runtime would make one on GPU 0.
    int device = -1;
    if (!has_context && ferry_cuda_is_plain_memory(data, &device))
        return true;
    if (device >= 0 && !CUDA(cudaSetDevice, device))
        return false;
    const cudaError_t error = cudaPointerGetAttributes(memory, data);
    if (error == cudaSuccess || ferry_cuda_error_is_fatal((int)error))
        return succeeded((int)error, "cudaPointerGetAttributes");
    cudaGetLastError();
    *memory = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered};
    return true;
}

static bool fill_from(ferry_snapshot *self, const ferry_image *image, ferry_snapshot_filler *fill,
                      struct cudaPointerAttributes memory) {
    if (memory.type == cudaMemoryTypeHost || memory.type == cudaMemoryTypeUnregistered)
        return ((memory.type == cudaMemoryTypeUnregistered && !image->stream) ||
                CUDA(cudaStreamSynchronize, image->stream)) &&
               fill(self, image, -1);
    // Each GPU has a default stream of its own. The host may write managed memory at any time.
    return CUDA(cudaSetDevice, memory.device) && fill(self, image, memory.device) &&
           (memory.type != cudaMemoryTypeManaged || CUDA(cudaEventSynchronize, self->packed));
}

// The caller gets its context back, or its lack of one. cudaSetDevice would make one.
bool ferry_snapshot_visit(ferry_snapshot *self, const ferry_image *image,
                          ferry_snapshot_filler *fill) {
    struct cudaPointerAttributes memory = {cudaMemoryTypeUnregistered};
    struct CUctx_st *callers = NULL, *now = NULL;
    if (!ferry_cuda_get_context(&callers))
        return fill_from(self, image, fill, memory);
    const bool filled =
        find(image->data, callers != NULL, &memory) && fill_from(self, image, fill, memory);
    const bool is_unchanged = ferry_cuda_get_context(&now) && now == callers;
    return (is_unchanged || succeeded(ferry_cuda_set_context(callers), "cuCtxSetCurrent")) &&
           filled;
}
