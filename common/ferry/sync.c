#include "ferry/sync.h"

ferry_status ferry_sync_create(ferry_slot *slot) {
    FERRY_TRY_CUDA(cudaEventCreateWithFlags, &slot->kernels_done, cudaEventDisableTiming);
    return FERRY_OK;
}

void ferry_sync_destroy(ferry_slot *slot) {
    FERRY_CUDA_QUIETLY(cudaStreamSynchronize, slot->ends->compute);
    if (slot->kernels_done)
        FERRY_CUDA_QUIETLY(cudaEventDestroy, slot->kernels_done);
    if (slot->gl_done)
        slot->ends->gl.DeleteSync(slot->gl_done);
}

ferry_status ferry_signal_kernels(ferry_slot *slot) {
    FERRY_TRY_CUDA(cudaEventRecord, slot->kernels_done, slot->ends->compute);
    return FERRY_OK;
}

ferry_status ferry_await_kernels(ferry_slot *slot) {
    FERRY_TRY_WAIT(cudaEventSynchronize, slot->kernels_done);
    return FERRY_OK;
}

ferry_status ferry_signal_gl(ferry_slot *slot) {
    return ferry_gl_fence_set(&slot->ends->gl, &slot->gl_done);
}

ferry_status ferry_await_gl(ferry_slot *slot) {
    return ferry_gl_fence_wait(&slot->ends->gl, &slot->gl_done);
}
