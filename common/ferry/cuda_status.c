#include "ferry/cuda_status.h"

bool ferry_cuda_succeeded(cudaError_t error) {
    // Left in place, our failure would be blamed on the program's next kernel launch.
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return error == cudaSuccess;
}

// The errors after which CUDA fails every call until the process restarts.
static bool is_fatal(cudaError_t error) {
    // Older toolkits have no names for these two, though a newer driver may give them.
    enum {
        CONTAINED = 226,
        TENSOR_MEMORY_LEAK = 721
    };
    static const int fatal[] = {
        cudaErrorIllegalAddress,
        cudaErrorLaunchTimeout,
        cudaErrorAssert,
        cudaErrorHardwareStackError,
        cudaErrorIllegalInstruction,
        cudaErrorMisalignedAddress,
        cudaErrorInvalidPc,
        cudaErrorInvalidAddressSpace,
        cudaErrorLaunchFailure,
        cudaErrorECCUncorrectable,
        cudaErrorMpsClientTerminated,
        cudaErrorExternalDevice,
        CONTAINED,
        TENSOR_MEMORY_LEAK,
    };
    for (size_t i = 0; i < FERRY_COUNT(fatal); i++)
        if ((int)error == fatal[i])
            return true;
    return false;
}

ferry_status ferry_cuda_check(cudaError_t error, const char *call) {
    if (ferry_cuda_succeeded(error))
        return FERRY_OK;
    ferry_error_set("%s failed: %s, error %d", call, cudaGetErrorString(error), (int)error);
    if (is_fatal(error))
        return FERRY_FAIL(FERRY_ERROR_DEVICE_LOST,
                          "the GPU is lost until the program restarts (%s); compute-sanitizer can "
                          "find a faulting kernel",
                          ferry_last_error());
    return error == cudaErrorMemoryAllocation ? FERRY_ERROR_MEMORY : FERRY_ERROR_CUDA;
}
