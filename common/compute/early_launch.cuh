// A kernel normally starts only once the one before it has drained, and in a step of a few
// microseconds that gap counts. From capability 9.0 a kernel may start early and do the waiting
// itself, which CUDA calls programmatic dependent launch. Elsewhere this is an ordinary launch.
#pragma once

#include "compute/cuda_check.h"

// A kernel that is launched early calls this before it touches the previous kernel's data.
static __device__ void compute_await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

template <typename... Parameters, typename... Arguments>
bool compute_launch_early(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                          cudaStream_t stream, Arguments... arguments) {
    // What counts is whether the code that this GPU will run was compiled with the wait in it.
    cudaFuncAttributes code;
    int driver = 0;
    if (!COMPUTE_CUDA(cudaFuncGetAttributes, &code, kernel) ||
        !COMPUTE_CUDA(cudaDriverGetVersion, &driver))
        return false;
    const bool graphs_allow_it = CUDART_VERSION >= 12030 && driver >= 12030;

    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const unsigned attribute_count = code.ptxVersion >= 90 && graphs_allow_it ? 1 : 0;
    const cudaLaunchConfig_t launch = {blocks, threads, 0, stream, &early, attribute_count};
    return COMPUTE_CUDA(cudaLaunchKernelEx, &launch, kernel, arguments...);
}
