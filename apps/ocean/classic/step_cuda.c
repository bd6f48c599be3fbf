// The classic ocean's step on a GPU: spectrum, inverse FFT, slopes, launched together as one graph.
#include <stdlib.h>

#include "classic.h"
#include "compute/fft.h"
#include "compute/graphs.h"
#include "kernels.h"

typedef struct cuda_ocean {
    classic_grids grids;
    size_t frame_bytes;
    uint64_t stride; // what the GPU's clock holds
    void *plan;
    demo_graphs graphs;
} cuda_ocean;

static size_t half_plane_cells(const ocean_settings *settings) {
    return (size_t)settings->size * (size_t)demo_half_plane_pitch((int)settings->size);
}

// cuFFT's work area is about as large as the spectrum.
static size_t footprint(const void *settings) {
    return half_plane_cells(settings) * (sizeof(ocean_wave) + 2 * sizeof(ocean_complex));
}

static bool queue_step(void *solver, void *frame, cudaStream_t stream) {
    const cuda_ocean *ocean = solver;
    return DEMO_CUDA(classic_launch_spectrum, &ocean->grids, stream) &&
           demo_fft_cuda.run(ocean->plan, ocean->grids.spectrum, frame, stream) &&
           DEMO_CUDA(classic_launch_slopes, &ocean->grids, frame, stream);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    cuda_ocean *ocean = solver;
    const uint64_t stride = ocean_ticks(dt, CLASSIC_LOOP_SECONDS);
    if (stride != ocean->stride &&
        !DEMO_CUDA(classic_launch_set_stride, &ocean->grids, stride, frame->stream))
        return false;
    ocean->stride = stride;
    return demo_graphs_launch(&ocean->graphs, frame->data, frame->stream);
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const cuda_ocean *ocean = solver;
    return demo_processor_cuda.copy(state, frame->data, ocean->frame_bytes, frame->stream);
}

// The heights have left with the frame, but they are only a sum of these waves.
static demo_verdict check(void *solver, ferry_stream stream) {
    const classic_grids *grids = &((const cuda_ocean *)solver)->grids;
    const size_t cells = (size_t)grids->patch.size * (size_t)grids->pitch;
    return classic_check(grids->patch, grids->waves, cells * sizeof *grids->waves, stream);
}

static bool allocate_grids(classic_grids *grids, size_t cells) {
    grids->waves = demo_processor_cuda.allocate(cells * sizeof *grids->waves);
    if (grids->waves)
        grids->spectrum = demo_processor_cuda.allocate(cells * sizeof *grids->spectrum);
    if (grids->spectrum)
        grids->clock = demo_processor_cuda.allocate(sizeof *grids->clock);
    return grids->clock != NULL;
}

static void destroy(void *solver) {
    cuda_ocean *ocean = solver;
    demo_processor_cuda.release(ocean->grids.clock);
    demo_processor_cuda.release(ocean->grids.spectrum);
    demo_processor_cuda.release(ocean->grids.waves);
    demo_graphs_destroy(&ocean->graphs);
    demo_fft_cuda.destroy(ocean->plan);
    free(ocean);
}

static void *create(const void *settings, uint32_t seed, ferry_stream stream) {
    cuda_ocean *ocean = demo_processor_cpu.allocate(sizeof *ocean);
    if (!ocean)
        return NULL;
    const classic_patch patch = classic_patch_from(settings, seed);
    *ocean = (cuda_ocean){
        .grids = {.patch = patch, .pitch = demo_half_plane_pitch(patch.size)},
        .frame_bytes = classic_frame_bytes(settings),
        .graphs = {.queue_step = queue_step, .solver = ocean},
    };
    const demo_fft_shape shape = {DEMO_FFT_TO_REAL_PLANES, patch.size, patch.size, 1,
                                  ocean->grids.pitch};
    if (allocate_grids(&ocean->grids, half_plane_cells(settings)))
        ocean->plan = demo_fft_cuda.create(shape);
    if (ocean->plan && DEMO_CUDA(classic_launch_waves, &ocean->grids, stream))
        return ocean;
    destroy(ocean);
    return NULL;
}

const demo_solver classic_solver_cuda = {
    .obstacle = demo_cufft_load,
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
};
