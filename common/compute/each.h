// Work that is the same for each point of a grid. A demo writes it once, as
//
//     DEMO_ELEMENT void NAME(const JOB *job, int x, int y)
//
// DEMO_KERNEL(NAME, JOB) in a .cu file makes a kernel of it. In a .c file,
// DEMO_EACH(NAME, JOB) makes
//
//     static bool each_NAME(const JOB *job, int width, int height, ferry_stream stream)
//
// which queues that kernel or, with no stream, shares the rows among the CPU's threads. No point
// may read what another writes.
#pragma once

#include "compute/element.h"

#ifdef __CUDACC__

#define DEMO_KERNEL(name, job_type) DEMO_KERNEL_IN_PATCHES(name, job_type, 32)

// Each block takes a patch of 128 points, of this width.
#define DEMO_KERNEL_IN_PATCHES(name, job_type, patch_width)                                        \
    static __global__ void name##_kernel(DEMO_IN_PLACE job_type job, int width, int height) {      \
        const int x = blockIdx.x * blockDim.x + threadIdx.x;                                       \
        const int y = blockIdx.y * blockDim.y + threadIdx.y;                                       \
        if (x < width && y < height)                                                               \
            name(&job, x, y);                                                                      \
    }                                                                                              \
    extern "C" cudaError_t launch_##name(const job_type *job, int width, int height,               \
                                         cudaStream_t stream) {                                    \
        const dim3 threads(patch_width, 128 / (patch_width));                                      \
        const dim3 blocks((width + threads.x - 1) / threads.x,                                     \
                          (height + threads.y - 1) / threads.y);                                   \
        name##_kernel<<<blocks, threads, 0, stream>>>(*job, width, height);                        \
        return cudaGetLastError();                                                                 \
    }

#else

#include <ferry.h>

#if FERRY_WITH_CUDA
#include "compute/cuda_check.h"
#define DEMO_DECLARE_KERNEL(name, job_type)                                                        \
    cudaError_t launch_##name(const job_type *job, int width, int height, cudaStream_t stream);
#else
#define DEMO_DECLARE_KERNEL(name, job_type)
#define DEMO_CUDA(...) false
#endif

#ifdef __clang__
#define DEMO_INDEPENDENT
#else
#define DEMO_INDEPENDENT _Pragma("GCC ivdep")
#endif

// A row is vectorised where its work allows. It has its own copy of the job, which the compiler can
// see that no store changes.
#define DEMO_EACH(name, job_type)                                                                  \
    DEMO_DECLARE_KERNEL(name, job_type)                                                            \
    DEMO_WIDEST_VECTORS                                                                            \
    __attribute__((flatten)) static void name##_row(const job_type *job, int width, int y) {       \
        const job_type own = *job;                                                                 \
        DEMO_INDEPENDENT for (int x = 0; x < width; x++) name(&own, x, y);                         \
    }                                                                                              \
    static bool each_##name(const job_type *job, int width, int height, ferry_stream stream) {     \
        if (stream)                                                                                \
            return DEMO_CUDA(launch_##name, job, width, height, stream);                           \
        _Pragma("omp parallel for schedule(dynamic, 4)") for (int y = 0; y < height; y++)          \
            name##_row(job, width, y);                                                             \
        return true;                                                                               \
    }

#endif
