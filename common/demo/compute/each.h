// Work that is the same for each point of a grid. A demo writes it once, as
//
//     DEMO_ELEMENT void NAME(const JOB *job, int x, int y)
//
// DEMO_KERNEL(NAME, JOB) in a .cu file makes a kernel of it. DEMO_EACH(NAME, JOB) in a .c file
// makes
//
//     static bool each_NAME(const JOB *job, int width, int height, ferry_stream stream)
//
// which queues that kernel or, with no stream, shares the rows among the CPU's threads.
#pragma once

#ifdef __CUDACC__

#include "demo/compute/element.h"

#define DEMO_KERNEL(name, job_type)                                                                \
    static __global__ void name##_kernel(DEMO_IN_PLACE job_type job, int width, int height) {      \
        const int x = blockIdx.x * blockDim.x + threadIdx.x;                                       \
        const int y = blockIdx.y * blockDim.y + threadIdx.y;                                       \
        if (x < width && y < height)                                                               \
            name(&job, x, y);                                                                      \
    }                                                                                              \
    extern "C" cudaError_t launch_##name(const job_type *job, int width, int height,               \
                                         cudaStream_t stream) {                                    \
        const dim3 threads(32, 4), blocks((width + 31) / 32, (height + 3) / 4);                    \
        name##_kernel<<<blocks, threads, 0, stream>>>(*job, width, height);                        \
        return cudaGetLastError();                                                                 \
    }

#else

#include <ferry.h>

#if FERRY_WITH_CUDA
#include "demo/compute/cuda_check.h"
#define DEMO_DECLARE_KERNEL(name, job_type)                                                        \
    cudaError_t launch_##name(const job_type *job, int width, int height, cudaStream_t stream);
#else
#define DEMO_DECLARE_KERNEL(name, job_type)
#define DEMO_CUDA(...) false
#endif

// Each row has its own copy of the job, which the compiler can see that no store changes.
#define DEMO_EACH(name, job_type)                                                                  \
    DEMO_DECLARE_KERNEL(name, job_type)                                                            \
    static bool each_##name(const job_type *job, int width, int height, ferry_stream stream) {     \
        if (stream)                                                                                \
            return DEMO_CUDA(launch_##name, job, width, height, stream);                           \
        _Pragma("omp parallel for schedule(dynamic, 4)") for (int y = 0; y < height; y++) {        \
            const job_type own = *job;                                                             \
            for (int x = 0; x < width; x++)                                                        \
                name(&own, x, y);                                                                  \
        }                                                                                          \
        return true;                                                                               \
    }

#endif
