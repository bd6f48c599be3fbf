#include "compute/cuda_check.h"

#include "base/cuda_error.h"
#include "base/say.h"

bool compute_cuda_succeeded(cudaError_t error, const char *call) {
    if (error == cudaSuccess)
        return true;
    (void)cudaGetLastError();
    const ferry_message message =
        ferry_cuda_error_message(call, (int)error, cudaGetErrorString(error));
    if (ferry_cuda_error_is_fatal((int)error))
        return ferry_fail_lost(message.text);
    return FERRY_FAIL("%s%s", message.text,
                      error == cudaErrorMemoryAllocation ? "; choose a smaller --size" : "");
}
