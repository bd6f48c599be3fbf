#include "demo/compute/early_launch.cuh"
#include "kernels.h"

// A patch, and not a row, so that the cells that its threads read between are in the cache
// together. Every grid is a whole number of them.
constexpr int PATCH_WIDTH = 32, PATCH_HEIGHT = 8;

template <fluid_stage STAGE> static __global__ void do_stage(DEMO_IN_PLACE fluid_step step) {
    fluid_do_stage(&step, STAGE, blockIdx.x * PATCH_WIDTH + threadIdx.x,
                   blockIdx.y * PATCH_HEIGHT + threadIdx.y);
}

static __global__ void project_waves(fluid_vector *waves, const float *diffusion, int size) {
    demo_await_previous_kernel();
    fluid_project_wave(waves, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y, *diffusion, size);
}

cudaError_t fluid_launch_stage(const fluid_step *step, fluid_stage stage, cudaStream_t stream) {
    void (*const kernels[])(fluid_step) = {do_stage<FLUID_CLASSIC>, do_stage<FLUID_FIRST_HALF>,
                                           do_stage<FLUID_MIDDLE>, do_stage<FLUID_SECOND_HALF>,
                                           do_stage<FLUID_SHOW>};
    const dim3 patches(step->size / PATCH_WIDTH, step->size / PATCH_HEIGHT);
    kernels[stage]<<<patches, dim3(PATCH_WIDTH, PATCH_HEIGHT), 0, stream>>>(*step);
    return cudaGetLastError();
}

cudaError_t fluid_launch_projection(fluid_vector *waves, const float *diffusion, int size,
                                    cudaStream_t stream) {
    const int threads = size < 256 ? size : 256;
    return demo_launch_early(project_waves, dim3(size / threads, size / 2 + 1), threads, stream,
                             waves, diffusion, size);
}
