// What the routes are measured against: the most that the link can do, and the obvious code.
#include <stdlib.h>

#include "bench/carriers.h"
#include "ferry/cuda_status.h"
#include "ferry/gpu.h"

static cudaStream_t stream_of(const bench_trip *trip) {
    return ferry_get_info(trip->ferry)->stream;
}

static ferry_status fill(bench_trip *trip) {
    return ferry_cuda.fill_pattern(trip->device, trip->bytes, ++trip->sent, stream_of(trip));
}

static ferry_status copy_to_host(bench_trip *trip) {
    FERRY_TRY_CUDA(cudaMemcpyAsync, trip->host, trip->device, trip->bytes, cudaMemcpyDeviceToHost,
                   stream_of(trip));
    return FERRY_OK;
}

static ferry_status await_stream(bench_trip *trip) {
    FERRY_TRY_CUDA(cudaStreamSynchronize, stream_of(trip));
    return FERRY_OK;
}

// ---- link: copies into pinned memory, back to back, with no kernel and no GL --------------------

static ferry_status link_create(bench_trip *trip) {
    FERRY_TRY_CUDA(cudaMalloc, &trip->device, trip->bytes);
    FERRY_TRY_CUDA(cudaMallocHost, &trip->host, trip->bytes);
    return FERRY_OK;
}

static ferry_status link_prepare(bench_trip *trip) {
    FERRY_TRY(fill(trip));
    return await_stream(trip);
}

// Lines that the CPU has cached slow the next copy, so only the last check reads the whole frame.
static ferry_status link_check(bench_trip *trip, bool whole, bool *intact) {
    *intact = bench_holds_frame(trip->host, whole ? trip->bytes : sizeof(uint32_t), trip->sent);
    return FERRY_OK;
}

static void link_destroy(bench_trip *trip) {
    ferry_cuda_succeeded(cudaStreamSynchronize(stream_of(trip)));
    if (trip->device)
        ferry_cuda_succeeded(cudaFree(trip->device));
    if (trip->host)
        ferry_cuda_succeeded(cudaFreeHost(trip->host));
}

const bench_carrier bench_link_alone = {link_create,  link_prepare, copy_to_host,
                                        await_stream, link_check,   link_destroy};

// ---- naive: a kernel, a copy into ordinary memory, and glBufferSubData --------------------------

static ferry_status naive_create(bench_trip *trip) {
    trip->buffer = bench_make_buffer(trip->bytes, GL_STREAM_DRAW);
    FERRY_TRY(
        bench_reader_create(&trip->reader, trip->bytes, ferry_get_info(trip->ferry)->software_gl));
    FERRY_TRY_CUDA(cudaMalloc, &trip->device, trip->bytes);
    trip->host = malloc(trip->bytes);
    return trip->host ? FERRY_OK : FERRY_RAISE(FERRY_ERROR_MEMORY, "the host is out of memory");
}

static ferry_status naive_carry(bench_trip *trip) {
    FERRY_TRY(fill(trip));
    FERRY_TRY_CUDA(cudaMemcpy, trip->host, trip->device, trip->bytes, cudaMemcpyDeviceToHost);
    glBindBuffer(GL_COPY_WRITE_BUFFER, trip->buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)trip->bytes, trip->host);
    bench_reader_take(&trip->reader, trip->buffer, trip->sent);
    return FERRY_OK;
}

static ferry_status naive_finish(bench_trip *trip) {
    (void)trip;
    glFinish();
    return FERRY_OK;
}

static void naive_destroy(bench_trip *trip) {
    ferry_cuda_succeeded(cudaStreamSynchronize(stream_of(trip)));
    if (trip->device)
        ferry_cuda_succeeded(cudaFree(trip->device));
    free(trip->host);
    glDeleteBuffers(1, &trip->buffer);
    bench_reader_destroy(&trip->reader);
}

const bench_carrier bench_naive = {naive_create,       NULL,         naive_carry, naive_finish,
                                   bench_check_reader, naive_destroy};
