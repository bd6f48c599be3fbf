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
    for (int part = 0; part < run->load.channels; part++)
        if (!CUDA(run, cudaMemcpyAsync, run->host, run->device, run->bytes, cudaMemcpyDeviceToHost,
                  stream_of(run)))
            return false;
    return true;
}

static void link_destroy(bench_run *run) {
    await_stream(run);
    CUDA(run, cudaFree, run->device);
    CUDA(run, cudaFreeHost, run->host);
}

const bench_method bench_link = {false,        link_create,  link_send,
                                 link_destroy, await_stream, link_prepare};

// ---- naive: a kernel, a copy into ordinary memory, and glBufferSubData or glTexSubImage2D -------

static bool naive_create(bench_run *run) {
    run->object = run->load.image ? bench_make_texture(bench_image_size(run))
                                  : bench_make_buffer(run->bytes, GL_STREAM_DRAW);
    if (!bench_check_gl(run) || !CUDA(run, cudaMalloc, &run->device, run->bytes))
        return false;
    run->host = malloc(run->bytes);
    return run->host || bench_fail(run, true, "the host is out of memory");
}

static bool naive_send(bench_run *run) {
    const ferry_extent size = bench_image_size(run);
    for (int part = 0; part < run->load.channels; part++) {
        if (!fill(run) ||
            !CUDA(run, cudaMemcpy, run->host, run->device, run->bytes, cudaMemcpyDeviceToHost))
            return false;
        if (run->load.image) {
            glBindTexture(GL_TEXTURE_2D, run->object);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA,
                            GL_UNSIGNED_BYTE, run->host);
        } else {
            glBindBuffer(GL_COPY_WRITE_BUFFER, run->object);
            glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)run->bytes, run->host);
        }
        bench_read(run, &run->object, 1, run->sent);
    }
    return true;
}

static void naive_destroy(bench_run *run) {
    await_stream(run);
    CUDA(run, cudaFree, run->device);
    free(run->host);
    (run->load.image ? glDeleteTextures : glDeleteBuffers)(1, &run->object);
}

const bench_method bench_naive = {true, naive_create, naive_send, naive_destroy};
#endif

// ---- A frame through one of Ferry's channels, as any program would send it ----------------------

static bool check_ferry(const bench_run *run, ferry_status status) {
    return status == FERRY_OK || bench_fail(run, status == FERRY_ERROR_MEMORY, ferry_last_error());
}

static bool channel_create(bench_run *run) {
    const ferry_extent size = bench_image_size(run);
    ferry_channel_desc desc = {.format = FERRY_FORMAT_RGBA8, size.width, size.height};
    if (!run->load.image)
        desc = (ferry_channel_desc){run->bytes};
    desc.depth = run->load.depth;
    desc.write_only = true;
    for (int i = 0; i < run->load.channels; i++)
        if (!check_ferry(run, ferry_channel_create(run->ferry, &desc, &run->channels[i])))
            return false;
    return true;
}

// A view may repeat a frame, which is read only once. The reader is given our own count and not
// the view's, so that a frame that was left out fails the check.
static bool read_once(bench_run *run, bool drain) {
    const int count = run->load.channels;
    GLuint objects[BENCH_MOST_CHANNELS];
    uint64_t frame = 0;
    for (int i = 0; i < count; i++) {
        const ferry_view *view = NULL;
        if (!check_ferry(
                run, (drain ? ferry_channel_drain : ferry_channel_view)(run->channels[i], &view)))
            return false;
        objects[i] = run->load.image ? view->texture : view->buffer;
        frame = view->frame;
    }
    if (!drain)
        run->cell->delay = (int)(run->sent - 1 - frame);
    if (frame >= run->read)
        bench_read(run, objects, count, (uint32_t)count * run->read++);
    return true;
}

static bool channel_send(bench_run *run) {
    const ferry_frame *frames[BENCH_MOST_CHANNELS];
    if (!check_ferry(run, ferry_channel_begin_all(run->channels, run->load.channels, frames)))
        return false;
    for (int i = 0; i < run->load.channels; i++) {
        const ferry_frame *frame = frames[i];
        const uint32_t number = run->sent * (uint32_t)run->load.channels + (uint32_t)i;
        if (!frame->on_device)
            ferry_pattern_fill(frame->data, frame->bytes, 0, number);
#if FERRY_WITH_CUDA
        else if (!CUDA(run, ferry_pattern_launch, frame->data, frame->bytes, number, frame->stream))
            return false;
#endif
        if (!check_ferry(run, ferry_channel_submit(run->channels[i])))
            return false;
    }
    run->sent++;
    return read_once(run, false);
}

static bool channel_drain(bench_run *run) {
    return read_once(run, true);
}

static void channel_destroy(bench_run *run) {
    run->cell->staging = ferry_get_info(run->ferry)->staging;
    for (int i = 0; i < run->load.channels; i++)
        ferry_channel_destroy(run->channels[i]);
}

const bench_method bench_channel = {true, channel_create, channel_send, channel_destroy,
                                    channel_drain};
