// The ocean's step on a GPU: spectra, one batch of inverse FFTs for every cascade, surface.
#include "demo/compute/cuda_check.h"
#include "demo/compute/fft.h"
#include "kernels.h"
#include "sea.h"

typedef struct cuda_ocean {
    ocean_grids grids;
    size_t state_bytes;
    uint64_t now;
    void *plan;
} cuda_ocean;

static size_t count_cells(const ocean_settings *settings) {
    return (size_t)(OCEAN_CASCADES * settings->size * demo_half_plane_pitch((int)settings->size));
}

// cuFFT's work area is about as large as the spectra.
static size_t footprint(const void *settings) {
    return count_cells(settings) *
               (sizeof(ocean_train) + sizeof(ocean_complex) * 2 * OCEAN_FIELDS) +
           ocean_state_floats(settings) * sizeof(float);
}

static bool tune(void *solver, const void *settings, cudaStream_t stream) {
    cuda_ocean *ocean = solver;
    ocean->grids.sea = ocean_sea_from(settings, ocean->grids.sea.seed);
    return DEMO_CUDA(ocean_launch_tune, &ocean->grids, ocean->now, stream);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    cuda_ocean *ocean = solver;
    const ocean_grids *grids = &ocean->grids;
    ocean->now += ocean_ticks(dt, OCEAN_LOOP_SECONDS);
    return DEMO_CUDA(ocean_launch_spectra, grids, ocean->now, frame->stream) &&
           demo_fft_cuda.run(ocean->plan, grids->spectra, grids->state, frame->stream) &&
           DEMO_CUDA(ocean_launch_surface, grids, ocean_foam_left(dt), frame->data, frame->stream);
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const cuda_ocean *ocean = solver;
    return demo_processor_cuda.copy(state, ocean->grids.state, ocean->state_bytes, frame->stream);
}

static bool allocate_grids(cuda_ocean *ocean, size_t cells, cudaStream_t stream) {
    ocean_grids *grids = &ocean->grids;
    const size_t train_bytes = cells * sizeof *grids->trains;
    return DEMO_CUDA(cudaMalloc, (void **)&grids->trains, train_bytes) &&
           DEMO_CUDA(cudaMalloc, (void **)&grids->spectra,
                     OCEAN_FIELDS * cells * sizeof *grids->spectra) &&
           DEMO_CUDA(cudaMalloc, (void **)&grids->state, ocean->state_bytes) &&
           DEMO_CUDA(cudaMemsetAsync, grids->trains, 0, train_bytes, stream) &&
           DEMO_CUDA(cudaMemsetAsync, grids->state, 0, ocean->state_bytes, stream);
}

static void destroy(void *solver) {
    cuda_ocean *ocean = solver;
    demo_processor_cuda.release(ocean->grids.state);
    demo_processor_cuda.release(ocean->grids.spectra);
    demo_processor_cuda.release(ocean->grids.trains);
    demo_fft_cuda.destroy(ocean->plan);
    free(ocean);
}

static void *create(const void *settings, uint32_t seed, cudaStream_t stream) {
    cuda_ocean *ocean = demo_processor_cpu.allocate(sizeof *ocean);
    if (!ocean)
        return NULL;
    const int size = (int)((const ocean_settings *)settings)->size;
    *ocean = (cuda_ocean){
        .grids = {.sea.seed = seed, .pitch = demo_half_plane_pitch(size)},
        .state_bytes = ocean_state_floats(settings) * sizeof(float),
    };
    const demo_fft_shape shape = {DEMO_FFT_TO_REAL_PLANES, size, size,
                                  OCEAN_FIELDS * OCEAN_CASCADES, ocean->grids.pitch};
    if (allocate_grids(ocean, count_cells(settings), stream))
        ocean->plan = demo_fft_cuda.create(shape, ocean->grids.spectra, ocean->grids.state);
    if (ocean->plan && tune(ocean, settings, stream))
        return ocean;
    destroy(ocean);
    return NULL;
}

const demo_solver ocean_solver_cuda = {
    .obstacle = demo_cufft_load,
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .tune = tune,
};
