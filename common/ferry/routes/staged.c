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
#include "ferry/routes/marks.h"

typedef struct staged_slot {
    void *host;         // set once it is page-locked
    cudaEvent_t copied; // the copy is done with `host` and the slot's `data`
} staged_slot;

// ---- What both paths do -------------------------------------------------------------------------

static ferry_status create_device_side(ferry_slot *slot) {
    staged_slot *staged = slot->state;
    FERRY_TRY_CUDA(cudaMalloc, &slot->data, slot->bytes);
    FERRY_TRY_CUDA(cudaEventCreateWithFlags, &staged->copied, cudaEventDisableTiming);
    return ferry_marks_create(slot);
}

static ferry_status queue_copy(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    cudaStream_t stream = slot->link->copy;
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
    FERRY_TRY_CUDA(cudaStreamWaitEvent, slot->link->compute, staged->copied, 0);
    return FERRY_OK;
}

static ferry_status await_copy(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    FERRY_TRY_WAIT(cudaEventSynchronize, staged->copied);
    return FERRY_OK;
}

static ferry_status send(ferry_slot *slot) {
    FERRY_TRY(ferry_mark_kernels(slot));
    return queue_copy(slot);
}

static ferry_status fetch(ferry_slot *slot) {
    FERRY_TRY(queue_copy(slot));
    return hold_kernels_for_copy(slot);
}

static void destroy_slot(ferry_slot *slot, cudaError_t (*release_host)(void *)) {
    const staged_slot *staged = slot->state;
    ferry_marks_destroy(slot);
    ferry_cuda_succeeded(cudaStreamSynchronize(slot->link->copy));
    if (staged->copied)
        ferry_cuda_succeeded(cudaEventDestroy(staged->copied));
    if (slot->data)
        ferry_cuda_succeeded(cudaFree(slot->data));
    if (staged->host)
        ferry_cuda_succeeded(release_host(staged->host));
}

// ---- mapped. GL knows nothing of the copy engine, so a fence keeps the two apart ----------------

static ferry_status mapped_create(ferry_slot *slot) {
    staged_slot *staged = slot->state;
    void *mapping = NULL;
    FERRY_TRY(ferry_gl_buffer_create_mapped(&slot->link->gl, slot->bytes,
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
    destroy_slot(slot, cudaHostUnregister);
}

const ferry_transport ferry_transport_staged_mapped = {
    .route = FERRY_ROUTE_STAGED,
    .staging = "mapped",
    .state_bytes = sizeof(staged_slot),
    .create = mapped_create,
    .forward = {.begin = hold_kernels_for_copy,
                .submit = mapped_send,
                .show = await_copy,
                .retire = ferry_mark_gl},
    .backward = {.begin = await_copy,
                 .submit = ferry_mark_gl,
                 .show = mapped_fetch,
                 .retire = ferry_mark_kernels},
    .destroy = mapped_destroy,
};

// ---- upload. GL is done with `host` when its call returns, so there is no fence -----------------

static ferry_status upload_create(ferry_slot *slot) {
    staged_slot *staged = slot->state;
    FERRY_TRY(ferry_gl_buffer_create(&slot->link->gl, slot->bytes,
                                     slot->backward ? GL_STREAM_READ : GL_STREAM_DRAW,
                                     &slot->buffer));
    FERRY_TRY_CUDA(cudaMallocHost, &staged->host, slot->bytes);
    return create_device_side(slot);
}

static ferry_status upload(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    FERRY_TRY(await_copy(slot));
    return FERRY_TRACED(FERRY_TRACE_COPY, ferry_gl_buffer_write(&slot->link->gl, slot->buffer,
                                                                slot->length, staged->host));
}

static ferry_status download(ferry_slot *slot) {
    const staged_slot *staged = slot->state;
    FERRY_TRY(await_copy(slot));
    FERRY_TRY(FERRY_TRACED(FERRY_TRACE_COPY, ferry_gl_buffer_read(&slot->link->gl, slot->buffer,
                                                                  slot->length, staged->host)));
    return fetch(slot);
}

static void upload_destroy(ferry_slot *slot) {
    destroy_slot(slot, cudaFreeHost);
}

const ferry_transport ferry_transport_staged_upload = {
    .route = FERRY_ROUTE_STAGED,
    .staging = "upload",
    .state_bytes = sizeof(staged_slot),
    .create = upload_create,
    .forward = {.begin = hold_kernels_for_copy, .submit = send, .show = upload},
    .backward = {.show = download, .retire = ferry_mark_kernels},
    .destroy = upload_destroy,
};
