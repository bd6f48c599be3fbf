#include "compute/early_launch.cuh"
#include "kernels.h"

constexpr int BLOCK_THREADS = 256;

static int blocks_for(int threads) {
    return (threads + BLOCK_THREADS - 1) / BLOCK_THREADS;
}

// ---- The spectrum: one thread for each wave -----------------------------------------------------

static __global__ void make_waves(classic_grids grids) {
    const int cell = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (cell < grids.pitch * grids.patch.size)
        grids.waves[cell] = classic_wave_at(grids.patch, cell % grids.pitch, cell / grids.pitch);
    if (cell == 0)
        *grids.clock = {0, 0};
}

static __global__ void set_stride(classic_clock *clock, uint64_t stride) {
    clock->stride = stride;
}

static __global__ void make_spectrum(classic_grids grids) {
    const int cell = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (cell >= grids.pitch * grids.patch.size)
        return;
    const classic_clock clock = *grids.clock;
    const int nx = cell % grids.pitch, nz = ocean_wave_number(cell / grids.pitch, grids.patch.size);
    grids.spectrum[cell] = classic_wave_now(grids.waves[cell], nx, nz, clock.now + clock.stride);
}

// ---- The slopes: one thread for four points in a row, which move as one 16-byte word ------------

static __global__ void make_slopes(const float *heights, float4 *slopes_x, float4 *slopes_z,
                                   int size, classic_clock *clock) {
    // Last rows first: the FFT wrote those last, so they are still in the cache.
    const int quad = (gridDim.x - 1 - blockIdx.x) * BLOCK_THREADS + threadIdx.x;
    const int wrap = size - 1, x = 4 * quad & wrap, z = 4 * quad / size;
    demo_await_previous_kernel();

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

// ---- Launchers ----------------------------------------------------------------------------------

cudaError_t classic_launch_waves(const classic_grids *grids, cudaStream_t stream) {
    make_waves<<<blocks_for(grids->pitch * grids->patch.size), BLOCK_THREADS, 0, stream>>>(*grids);
    return cudaGetLastError();
}

cudaError_t classic_launch_set_stride(const classic_grids *grids, uint64_t stride,
                                      cudaStream_t stream) {
    set_stride<<<1, 1, 0, stream>>>(grids->clock, stride);
    return cudaGetLastError();
}

cudaError_t classic_launch_spectrum(const classic_grids *grids, cudaStream_t stream) {
    make_spectrum<<<blocks_for(grids->pitch * grids->patch.size), BLOCK_THREADS, 0, stream>>>(
        *grids);
    return cudaGetLastError();
}

// The smallest grid has 1024 quads, so the blocks are always full.
cudaError_t classic_launch_slopes(const classic_grids *grids, float *frame, cudaStream_t stream) {
    const int size = grids->patch.size, plane = size * size;
    return demo_launch_early(make_slopes, blocks_for(plane / 4), BLOCK_THREADS, stream, frame,
                             (float4 *)(frame + plane), (float4 *)(frame + 2 * plane), size,
                             grids->clock);
}
