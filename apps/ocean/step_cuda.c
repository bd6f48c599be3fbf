// The ocean's step on a GPU: spectrum, inverse FFT, slopes, launched together as one graph.
#include <stdlib.h>

#include "demo/compute/cufft_loader.h"
#include "demo/compute/graphs.h"
#include "kernels.h"
#include "ocean.h"

typedef struct cuda_ocean {
    ocean_grids grids;
    size_t frame_bytes;
    uint64_t stride; // what the GPU's clock holds
    cufftHandle plan;
    bool planned;
    demo_graphs graphs;
} cuda_ocean;

// A row needs size / 2 + 1 elements. Padded to whole cache lines, its columns transform faster.
static int pitch_for(const ocean_settings *settings) {
    return (int)settings->size / 2 + 16;
}

static size_t half_plane_cells(const ocean_settings *settings) {
    return (size_t)settings->size * (size_t)pitch_for(settings);
}

// cuFFT's work area is about as large as the spectrum.
static size_t footprint(const void *settings) {
    return half_plane_cells(settings) * (sizeof(ocean_wave) + 2 * sizeof(ocean_complex));
}

static bool queue_step(void *solver, void *frame, cudaStream_t stream) {
    const cuda_ocean *ocean = solver;
    return DEMO_CUDA(ocean_launch_spectrum, &ocean->grids, stream) &&
           DEMO_CUFFT(cufftSetStream, ocean->plan, stream) &&
           DEMO_CUFFT(cufftExecC2R, ocean->plan, (cufftComplex *)ocean->grids.spectrum, frame) &&
           DEMO_CUDA(ocean_launch_slopes, &ocean->grids, frame, stream);
}

static bool step(void *solver, double dt, void *frame, cudaStream_t stream) {
    cuda_ocean *ocean = solver;
    const uint64_t stride = ocean_ticks(dt);
    if (stride != ocean->stride &&
        !DEMO_CUDA(ocean_launch_set_stride, &ocean->grids, stride, stream))
        return false;
    ocean->stride = stride;
    return demo_graphs_launch(&ocean->graphs, frame, stream);
}

static bool read_state(void *solver, const void *frame, float *state, cudaStream_t stream) {
    const cuda_ocean *ocean = solver;
    return DEMO_CUDA(cudaMemcpyAsync, state, frame, ocean->frame_bytes, cudaMemcpyDeviceToHost,
                     stream) &&
           DEMO_CUDA(cudaStreamSynchronize, stream);
}

static bool allocate_grids(ocean_grids *grids, size_t cells) {
    return DEMO_CUDA(cudaMalloc, (void **)&grids->waves, cells * sizeof *grids->waves) &&
           DEMO_CUDA(cudaMalloc, (void **)&grids->spectrum, cells * sizeof *grids->spectrum) &&
           DEMO_CUDA(cudaMalloc, (void **)&grids->clock, sizeof *grids->clock);
}

static bool plan_transform(cuda_ocean *ocean) {
    const int size = ocean->grids.sea.size, pitch = ocean->grids.pitch;
    int surface[] = {size, size}, half_plane[] = {size, pitch};
    ocean->planned = DEMO_CUFFT(cufftPlanMany, &ocean->plan, 2, surface, half_plane, 1,
                                size * pitch, surface, 1, size * size, CUFFT_C2R, 1);
    return ocean->planned;
}

static void destroy(void *solver) {
    cuda_ocean *ocean = solver;
    demo_graphs_destroy(&ocean->graphs);
    if (ocean->planned)
        DEMO_CUFFT(cufftDestroy, ocean->plan);
    demo_processor_cuda.release(ocean->grids.clock);
    demo_processor_cuda.release(ocean->grids.spectrum);
    demo_processor_cuda.release(ocean->grids.waves);
    free(ocean);
}

static void *create(const void *settings, uint32_t seed, ferry_stream stream) {
    cuda_ocean *ocean = demo_processor_cpu.allocate(sizeof *ocean);
    if (!ocean)
        return NULL;
    *ocean = (cuda_ocean){
        .grids = {.sea = ocean_sea_from(settings, seed), .pitch = pitch_for(settings)},
        .frame_bytes = ocean_frame_bytes(settings),
        .graphs = {.queue_step = queue_step, .solver = ocean},
    };
    if (allocate_grids(&ocean->grids, half_plane_cells(settings)) && plan_transform(ocean) &&
        DEMO_CUDA(ocean_launch_waves, &ocean->grids, stream))
        return ocean;
    destroy(ocean);
    return NULL;
}

const demo_solver ocean_solver_cuda = {
    .processor = &demo_processor_cuda,
    .obstacle = demo_cufft_load,
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
};
