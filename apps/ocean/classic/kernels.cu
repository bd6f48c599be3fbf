// The classic ocean's stages. Each kernel is followed by its launch, and then by its CPU twin.
#include "compute/stage.h"
#include "patch.h"

#ifdef __CUDACC__
#include "compute/early_launch.cuh"
#endif

enum {
    BLOCK_THREADS = 256
};

// Time lives in the device's memory, so that a step's graph never has to be edited.
typedef struct classic_clock {
    uint64_t now;
    uint64_t stride; // the length of a step
} classic_clock;

// The half plane has patch.size rows of `pitch` elements.
typedef struct classic_grids {
    classic_patch patch;
    int pitch;
    ocean_wave *waves;
    compute_complex *spectrum;
    classic_clock *clock;
    uint64_t stride; // what the clock was last given
} classic_grids;

COMPUTE_ELEMENT void classic_make_wave(const classic_grids *grids, int nx, int row) {
    grids->waves[row * grids->pitch + nx] = classic_wave_at(grids->patch, nx, row);
}

COMPUTE_EACH(classic_make_wave, classic_grids)

// A grid of one point, since a copy from the host would wait for the GPU, and a kernel does not.
COMPUTE_ELEMENT void classic_set_stride(const classic_grids *grids, int x, int y) {
    (void)x, (void)y;
    grids->clock->stride = grids->stride;
}

COMPUTE_EACH_IN_BLOCKS(classic_set_stride, classic_grids, 1, 1)

// ---- The spectrum, one stride from now: a thread for each wave ----------------------------------

COMPUTE_EXTERN bool classic_spectrum_on_gpu(const classic_grids *grids, ferry_stream stream);

#ifdef __CUDACC__
static __global__ void make_spectrum(classic_grids grids) {
    const int cell = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (cell >= grids.pitch * grids.patch.size)
        return;
    const classic_clock clock = *grids.clock;
    const int nx = cell % grids.pitch, nz = ocean_wave_number(cell / grids.pitch, grids.patch.size);
    grids.spectrum[cell] = classic_wave_now(grids.waves[cell], nx, nz, clock.now + clock.stride);
}

bool classic_spectrum_on_gpu(const classic_grids *grids, cudaStream_t stream) {
    const int blocks = (grids->pitch * grids->patch.size + BLOCK_THREADS - 1) / BLOCK_THREADS;
    make_spectrum<<<blocks, BLOCK_THREADS, 0, stream>>>(*grids);
    return COMPUTE_LAUNCHED();
}
#else
static void classic_spectrum_on_cpu(const classic_grids *grids) {
    const int size = grids->patch.size, pitch = grids->pitch;
    const uint64_t then = grids->clock->now + grids->clock->stride;
#pragma omp parallel for
    for (int row = 0; row < size; row++)
        for (int nx = 0; nx <= size / 2; nx++)
            grids->spectrum[row * pitch + nx] = classic_wave_now(
                grids->waves[row * pitch + nx], nx, ocean_wave_number(row, size), then);
}
#endif

// ---- The slopes: a thread for four points in a row, which move as one 16-byte word --------------
//
// This stage completes the frame, and moves the clock on by a stride.

COMPUTE_EXTERN bool classic_slopes_on_gpu(const classic_grids *grids, const float *heights,
                                          float *frame, ferry_stream stream);

#ifdef __CUDACC__
static __global__ void make_slopes(const float *heights, float4 *slopes_x, float4 *slopes_z,
                                   int size, classic_clock *clock) {
    // Last rows first: the FFT wrote those last, so they are still in the cache.
    const int quad = (gridDim.x - 1 - blockIdx.x) * BLOCK_THREADS + threadIdx.x;
    const int wrap = size - 1, x = 4 * quad & wrap, z = 4 * quad / size;
    compute_await_previous_kernel();

    const float *row = heights + z * size;
    const float4 here = *(const float4 *)(row + x);
    const float4 before = *(const float4 *)(heights + ((z - 1) & wrap) * size + x);
    const float4 after = *(const float4 *)(heights + ((z + 1) & wrap) * size + x);
    const float left = row[(x - 1) & wrap], right = row[(x + 4) & wrap];

    slopes_x[quad] = {classic_slope(left, here.y, size), classic_slope(here.x, here.z, size),
                      classic_slope(here.y, here.w, size), classic_slope(here.z, right, size)};
    slopes_z[quad] = {
        classic_slope(before.x, after.x, size), classic_slope(before.y, after.y, size),
        classic_slope(before.z, after.z, size), classic_slope(before.w, after.w, size)};

    // Here, and not in make_spectrum, whose other threads would still be reading it.
    if (quad == 0)
        clock->now += clock->stride;
}

// The heights are in the frame already. The smallest grid has 1024 quads, so every block is full.
bool classic_slopes_on_gpu(const classic_grids *grids, const float *heights, float *frame,
                           cudaStream_t stream) {
    const int size = grids->patch.size, plane = size * size;
    return compute_launch_early(make_slopes, plane / 4 / BLOCK_THREADS, BLOCK_THREADS, stream,
                                heights, (float4 *)(frame + plane), (float4 *)(frame + 2 * plane),
                                size, grids->clock);
}
#else
static void classic_slopes_on_cpu(const classic_grids *grids, const float *heights, float *frame) {
    const int size = grids->patch.size, wrap = size - 1, plane = size * size;
#pragma omp parallel for
    for (int z = 0; z < size; z++) {
        const int row = z * size, before = ((z - 1) & wrap) * size, after = ((z + 1) & wrap) * size;
        for (int x = 0; x < size; x++) {
            frame[row + x] = heights[row + x];
            frame[plane + row + x] = classic_slope(heights[row + ((x - 1) & wrap)],
                                                   heights[row + ((x + 1) & wrap)], size);
            frame[2 * plane + row + x] =
                classic_slope(heights[before + x], heights[after + x], size);
        }
    }
    grids->clock->now += grids->clock->stride;
}
#endif
