#include "demo/compute/cuda_check.h"
#include "demo/compute/processor.h"

static void *allocate(size_t bytes) {
    void *memory = NULL;
    return DEMO_CUDA(cudaMalloc, &memory, bytes) ? memory : NULL;
}

static void release(void *memory) {
    if (memory)
        DEMO_CUDA(cudaFree, memory);
}

static bool finish(ferry_stream stream) {
    return DEMO_CUDA(cudaStreamSynchronize, stream);
}

static bool clear(void *memory, size_t bytes, ferry_stream stream) {
    return DEMO_CUDA(cudaMemsetAsync, memory, 0, bytes, stream);
}

static bool copy(void *to, const void *from, size_t bytes, ferry_stream stream) {
    return DEMO_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, stream) && finish(stream);
}

static bool mark_create(demo_mark *mark) {
    return DEMO_CUDA(cudaEventCreateWithFlags, &mark->event, cudaEventDefault);
}

static bool mark_set(demo_mark *mark, ferry_stream stream) {
    return DEMO_CUDA(cudaEventRecord, mark->event, stream);
}

static bool mark_elapsed_ms(const demo_mark *start, const demo_mark *end, double *elapsed) {
    float milliseconds = 0;
    if (!DEMO_CUDA(cudaEventSynchronize, end->event) ||
        !DEMO_CUDA(cudaEventElapsedTime, &milliseconds, start->event, end->event))
        return false;
    *elapsed = (double)milliseconds;
    return true;
}

static void mark_destroy(demo_mark *mark) {
    if (mark->event)
        DEMO_CUDA(cudaEventDestroy, mark->event);
}

const demo_processor demo_processor_cuda = {
    .batch_steps = 50,
    .allocate = allocate,
    .release = release,
    .finish = finish,
    .clear = clear,
    .copy = copy,
    .mark_create = mark_create,
    .mark_set = mark_set,
    .mark_elapsed_ms = mark_elapsed_ms,
    .mark_destroy = mark_destroy,
};
