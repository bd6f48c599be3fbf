#include "ferry/routes/marks.h"

ferry_status ferry_marks_create(ferry_slot *slot) {
    FERRY_TRY_CUDA(cudaEventCreateWithFlags, &slot->kernels_done, cudaEventDisableTiming);
    return FERRY_OK;
}

void ferry_marks_destroy(ferry_slot *slot) {
    ferry_cuda_succeeded(cudaStreamSynchronize(slot->link->compute));
    if (slot->kernels_done)
        ferry_cuda_succeeded(cudaEventDestroy(slot->kernels_done));
    if (slot->gl_done)
        slot->link->gl.DeleteSync(slot->gl_done);
}

ferry_status ferry_mark_kernels(ferry_slot *slot) {
    FERRY_TRY_CUDA(cudaEventRecord, slot->kernels_done, slot->link->compute);
    return FERRY_OK;
}

ferry_status ferry_await_kernels(ferry_slot *slot) {
    FERRY_TRY_WAIT(cudaEventSynchronize, slot->kernels_done);
    return FERRY_OK;
}

ferry_status ferry_mark_gl(ferry_slot *slot) {
    return ferry_gl_fence_set(&slot->link->gl, &slot->gl_done);
}

ferry_status ferry_await_gl(ferry_slot *slot) {
    return ferry_gl_fence_wait(&slot->link->gl, &slot->gl_done);
}
