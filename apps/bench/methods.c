// The ways to move a frame that are timed.
#include "base/cuda_error.h"
#include "base/pattern.h"
#include "bench/run.h"

#if FERRY_WITH_CUDA
#include <cuda_runtime_api.h>

static bool check_cuda(const bench_run *run, const char *call, cudaError_t error) {
    if (error == cudaSuccess)
        return true;
    (void)cudaGetLastError(); // clears it, or the next run would inherit it
    return bench_fail(run, error == cudaErrorMemoryAllocation,
                      ferry_cuda_error_message(call, (int)error, cudaGetErrorString(error)).text);
}

#define CUDA(run, call, ...) check_cuda(run, #call, (cudaError_t)call(__VA_ARGS__))

static cudaStream_t stream_of(const bench_run *run) {
    return ferry_get_info(run->ferry)->stream;
}

static bool await_stream(bench_run *run) {
    return CUDA(run, cudaStreamSynchronize, stream_of(run));
}

static bool fill(bench_run *run) {
    return CUDA(run, ferry_pattern_launch, run->device, run->bytes, ++run->sent, stream_of(run));
}

// ---- link: the most that PCIe can do, in copies to pinned memory with no kernel and no GL ------

static bool link_create(bench_run *run) {
    return CUDA(run, cudaMalloc, &run->device, run->bytes) &&
           CUDA(run, cudaMallocHost, &run->host, run->bytes);
}

static bool link_prepare(bench_run *run) {
    return fill(run) && await_stream(run);
}

static bool link_send(bench_run *run) {
    return CUDA(run, cudaMemcpyAsync, run->host, run->device, run->bytes, cudaMemcpyDeviceToHost,
                stream_of(run));
}

static void link_destroy(bench_run *run) {
    await_stream(run);
    CUDA(run, cudaFree, run->device);
    CUDA(run, cudaFreeHost, run->host);
}

const bench_method bench_link = {false,        link_create,  link_send,
                                 link_destroy, await_stream, link_prepare};

// ---- naive: a kernel, a copy into ordinary memory, and glBufferSubData --------------------------

static bool naive_create(bench_run *run) {
    run->buffer = bench_make_buffer(run->bytes, GL_STREAM_DRAW);
    if (!bench_check_gl(run) || !CUDA(run, cudaMalloc, &run->device, run->bytes))
        return false;
    run->host = malloc(run->bytes);
    return run->host || bench_fail(run, true, "the host is out of memory");
}

static bool naive_send(bench_run *run) {
    if (!fill(run) ||
        !CUDA(run, cudaMemcpy, run->host, run->device, run->bytes, cudaMemcpyDeviceToHost))
        return false;
    glBindBuffer(GL_COPY_WRITE_BUFFER, run->buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)run->bytes, run->host);
    bench_read(run, run->buffer, run->sent);
    return true;
}

static void naive_destroy(bench_run *run) {
    await_stream(run);
    CUDA(run, cudaFree, run->device);
    free(run->host);
    glDeleteBuffers(1, &run->buffer);
}

const bench_method bench_naive = {true, naive_create, naive_send, naive_destroy};
#endif

// ---- A frame through one of Ferry's channels, as any program would send it ----------------------

static bool check_ferry(const bench_run *run, ferry_status status) {
    return status == FERRY_OK || bench_fail(run, status == FERRY_ERROR_MEMORY, ferry_last_error());
}

static bool channel_create(bench_run *run) {
    const ferry_channel_desc desc = {.bytes = run->bytes, .depth = run->depth};
    return check_ferry(run, ferry_channel_create(run->ferry, &desc, &run->channel));
}

// A view may repeat a frame, which is read only once. The reader is given our own count and not
// the view's, so that a frame that was left out fails the check.
static void read_once(bench_run *run, const ferry_view *view) {
    if (view->frame >= run->read)
        bench_read(run, view->buffer, run->read++);
}

static bool channel_send(bench_run *run) {
    const uint32_t number = run->sent++;
    const ferry_frame *frame = NULL;
    const ferry_view *view = NULL;
    if (!check_ferry(run, ferry_channel_begin(run->channel, &frame)))
        return false;
    if (!frame->on_device)
        ferry_pattern_fill(frame->data, frame->bytes, 0, number);
#if FERRY_WITH_CUDA
    else if (!CUDA(run, ferry_pattern_launch, frame->data, frame->bytes, number, frame->stream))
        return false;
#endif
    if (!check_ferry(run, ferry_channel_submit(run->channel)) ||
        !check_ferry(run, ferry_channel_view(run->channel, &view)))
        return false;
    run->cell->delay = (int)(number - view->frame);
    read_once(run, view);
    return true;
}

static bool channel_drain(bench_run *run) {
    const ferry_view *view = NULL;
    if (!check_ferry(run, ferry_channel_drain(run->channel, &view)))
        return false;
    read_once(run, view);
    return true;
}

static void channel_destroy(bench_run *run) {
    run->cell->staging = ferry_get_info(run->ferry)->staging;
    ferry_channel_destroy(run->channel);
}

const bench_method bench_channel = {true, channel_create, channel_send, channel_destroy,
                                    channel_drain};
