// staged: GL is somewhere that CUDA cannot reach, so each frame crosses the link to host memory.
//
//     compute stream   | kernels n   | kernels n+1 |
//     copy stream                    | copy n      | copy n+1 |
//     GL                             | draw n-1    | draw n   |
//
// The GPU's copy engine can only reach page-locked memory, and there are two ways to get some:
//
//     mapped   lock the GL buffer's own persistent mapping. The copy is then the whole journey.
//     upload   have CUDA allocate it, and pass it on with glBufferSubData. That costs a second
//              copy, by the CPU, but works on any GL.
#include "ferry/sync.h"

typedef struct staged_slot {
    void *host;         // set once it is page-locked
    cudaEvent_t copied; // the copy is done with `host` and the slot's `data`
} staged_slot;

// ---- What both ways do -------------------------------------------------------------------------

static ferry_status create_device_side(ferry_slot *slot) {
    staged_slot *staged = slot->state;
    FERRY_TRY_CUDA(cudaMalloc, &slot->data, slot->bytes);
    FERRY_TRY_CUDA(cudaEventCreateWithFlags, &staged->copied, cudaEventDisableTiming);
    return ferry_sync_create(slot);
}

static ferry_status queue_copy(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    cudaStream_t stream = slot->ends->copy;
    FERRY_TRY_CUDA(cudaStreamWaitEvent, stream, slot->kernels_done, 0);
    if (slot->backward)
        FERRY_TRY_COPY(cudaMemcpyAsync, slot->data, staged->host, slot->length,
                       cudaMemcpyHostToDevice, stream);
    else
        FERRY_TRY_COPY(cudaMemcpyAsync, staged->host, slot->data, slot->length,
                       cudaMemcpyDeviceToHost, stream);
    FERRY_TRY_CUDA(cudaEventRecord, staged->copied, stream);
    return FERRY_OK;
}

// The next kernels wait on the GPU; the host carries on.
static ferry_status hold_kernels_for_copy(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    FERRY_TRY_CUDA(cudaStreamWaitEvent, slot->ends->compute, staged->copied, 0);
    return FERRY_OK;
}

static ferry_status await_copy(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    FERRY_TRY_WAIT(cudaEventSynchronize, staged->copied);
    return FERRY_OK;
}

static ferry_status send(ferry_slot *slot) {
    FERRY_TRY(ferry_signal_kernels(slot));
    return queue_copy(slot);
}

static ferry_status fetch(ferry_slot *slot) {
    FERRY_TRY(queue_copy(slot));
    return hold_kernels_for_copy(slot);
}

static void destroy_slot(ferry_slot *slot, cudaError_t (*release_host)(void *)) {
    const staged_slot *staged = slot->state;
    ferry_sync_destroy(slot);
    FERRY_CUDA_QUIETLY(cudaStreamSynchronize, slot->ends->copy);
    if (staged->copied)
        FERRY_CUDA_QUIETLY(cudaEventDestroy, staged->copied);
    if (slot->data)
        FERRY_CUDA_QUIETLY(cudaFree, slot->data);
    if (staged->host)
        ferry_cuda_succeeded(release_host(staged->host));
}

// ---- mapped. GL knows nothing of the copy engine, so a fence keeps the two apart ----------------

static ferry_status mapped_create(ferry_slot *slot) {
    staged_slot *staged = slot->state;
    void *mapping = NULL;
    FERRY_TRY(ferry_gl_buffer_create_mapped(&slot->ends->gl, slot->bytes,
                                            slot->backward ? GL_DYNAMIC_STORAGE_BIT : 0,
                                            &slot->buffer, &mapping));
    FERRY_TRY_CUDA(cudaHostRegister, mapping, slot->bytes, cudaHostRegisterDefault);
    staged->host = mapping;
    return create_device_side(slot);
}

// The wait for GL comes here and not in `begin`, so that the kernels run meanwhile.
static ferry_status mapped_send(ferry_slot *slot) {
    FERRY_TRY(ferry_await_gl(slot));
    return send(slot);
}

static ferry_status mapped_fetch(ferry_slot *slot) {
    FERRY_TRY(ferry_await_gl(slot));
    return fetch(slot);
}

static void mapped_destroy(ferry_slot *slot) {
    destroy_slot(slot, ferry_cuda.cudaHostUnregister);
}

// ---- upload. GL is done with `host` when its call returns, so there is no fence -----------------

static ferry_status upload_create(ferry_slot *slot) {
    staged_slot *staged = slot->state;
    FERRY_TRY(ferry_gl_buffer_create(&slot->ends->gl, slot->bytes,
                                     slot->backward ? GL_STREAM_READ : GL_STREAM_DRAW,
                                     &slot->buffer));
    FERRY_TRY_CUDA(cudaMallocHost, &staged->host, slot->bytes);
    return create_device_side(slot);
}

static ferry_status upload(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    FERRY_TRY(await_copy(slot));
    return FERRY_TRACED(FERRY_TRACE_COPY, ferry_gl_buffer_write(&slot->ends->gl, slot->buffer,
                                                                slot->length, staged->host));
}

static ferry_status download(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    FERRY_TRY(await_copy(slot));
    FERRY_TRY(FERRY_TRACED(FERRY_TRACE_COPY, ferry_gl_buffer_read(&slot->ends->gl, slot->buffer,
                                                                  slot->length, staged->host)));
    return fetch(slot);
}

static void upload_destroy(ferry_slot *slot) {
    destroy_slot(slot, ferry_cuda.cudaFreeHost);
}

// ---- The two ways, best first -------------------------------------------------------------------

static const ferry_transport by_upload = {
    .staging = FERRY_STAGING_UPLOAD,
    .state_bytes = sizeof(staged_slot),
    .create = upload_create,
    .forward = {.begin = hold_kernels_for_copy, .submit = send, .show = upload},
    .backward = {.show = download, .retire = ferry_signal_kernels},
    .destroy = upload_destroy,
};

const ferry_transport ferry_transport_staged = {
    .staging = FERRY_STAGING_MAPPED,
    .next = &by_upload,
    .needs_buffer_storage = true,
    .state_bytes = sizeof(staged_slot),
    .create = mapped_create,
    .forward = {.begin = hold_kernels_for_copy,
                .submit = mapped_send,
                .show = await_copy,
                .retire = ferry_signal_gl},
    .backward = {.begin = await_copy,
                 .submit = ferry_signal_gl,
                 .show = mapped_fetch,
                 .retire = ferry_signal_kernels},
    .destroy = mapped_destroy,
};
