#include "ferry/counter.h"

#include <sched.h>

bool ferry_counter_create(ferry_counter *self, cudaStream_t stream) {
    cudaError_t error = cudaSuccess;
    const ferry_symbol symbols[] = {{"cuStreamWriteValue32", &self->write}, {0}};
    const char *missing = ferry_load_symbols(symbols, ferry_cuda.find_in_driver, &error);
    if (!ferry_cuda_succeeded(error) || missing ||
        !FERRY_CUDA_QUIETLY(cudaMallocHost, &self->memory, sizeof *self->reached))
        return false;
    self->stream = stream;
    self->reached = self->memory;
    *self->reached = 0;
    return FERRY_CUDA_QUIETLY(cudaHostGetDevicePointer, &self->on_device, self->memory, 0) &&
           ferry_counter_signal(self) == FERRY_OK;
}

void ferry_counter_destroy(ferry_counter *self) {
    if (self->reached)
        FERRY_CUDA_QUIETLY(cudaFreeHost, self->memory);
}

// The stream's earlier stores reach the host before this one. The driver numbers its errors as the
// runtime does.
ferry_status ferry_counter_signal(ferry_counter *self) {
    const CUresult result = self->write(self->stream, (uintptr_t)self->on_device, ++self->queued,
                                        CU_STREAM_WRITE_VALUE_DEFAULT);
    return ferry_cuda_check((cudaError_t)result, "cuStreamWriteValue32");
}

// After a kernel's fault the counter would never move, so now and then the stream is asked too.
ferry_status ferry_counter_await(const ferry_counter *self) {
    const unsigned spins_between_questions = 20000;
    for (unsigned spins = 1; *self->reached != self->queued; spins++) {
        if (spins % spins_between_questions != 0)
            continue;
        const cudaError_t error = ferry_cuda.cudaStreamQuery(self->stream);
        if (error != cudaErrorNotReady)
            return ferry_cuda_check(error, "cudaStreamQuery");
        sched_yield();
    }
    return FERRY_OK;
}
