// A kernel normally starts only once the one before it has drained, and in a step of a few
// microseconds that gap counts. From capability 9.0 a kernel may start early and do the waiting
// itself, which CUDA calls programmatic dependent launch. Elsewhere this is an ordinary launch.
#pragma once

// A kernel that is launched early calls this before it touches the previous kernel's data.
static __device__ void demo_await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

template <typename... Parameters, typename... Arguments>
cudaError_t demo_launch_early(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                              cudaStream_t stream, Arguments... arguments) {
    // What counts is whether the code that this GPU will run was compiled with the wait in it.
    cudaFuncAttributes code;
    int driver = 0;
    cudaError_t error = cudaFuncGetAttributes(&code, kernel);
    if (error == cudaSuccess)
        error = cudaDriverGetVersion(&driver);
    if (error != cudaSuccess)
        return error;
    const bool graphs_allow_it = CUDART_VERSION >= 12030 && driver >= 12030;

    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const unsigned attribute_count = code.ptxVersion >= 90 && graphs_allow_it ? 1 : 0;
    const cudaLaunchConfig_t launch = {blocks, threads, 0, stream, &early, attribute_count};
    return cudaLaunchKernelEx(&launch, kernel, arguments...);
}
