#include "kernels.h"

// A cascade has a multiple of this many cells, and of points, so every block is full.
constexpr int BLOCK_THREADS = 256;

static __host__ __device__ int count_cells(const ocean_grids &grids) {
    return OCEAN_CASCADES * grids.sea.size * grids.pitch;
}

static __device__ ocean_cell cell_of(const ocean_grids &grids, int index) {
    return ocean_cell_at(index % grids.pitch, index / grids.pitch, grids.sea.size);
}

static __global__ void tune_trains(DEMO_IN_PLACE ocean_grids grids, uint64_t now) {
    const int index = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    ocean_tune_train(&grids.sea, cell_of(grids, index), now, &grids.trains[index]);
}

static __global__ void make_spectra(DEMO_IN_PLACE ocean_grids grids, uint64_t now) {
    const int index = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    ocean_write_spectra(&grids.sea, cell_of(grids, index), &grids.trains[index], now,
                        &grids.spectra[index], count_cells(grids));
}

static __global__ void make_surface(DEMO_IN_PLACE ocean_grids grids, float foam_left,
                                    demo_texel *frame) {
    const int cascade = blockIdx.y;
    const int point = (cascade * gridDim.x + blockIdx.x) * BLOCK_THREADS + threadIdx.x;
    ocean_write_point(&grids.sea, cascade, point, foam_left, grids.state, frame);
}

cudaError_t ocean_launch_tune(const ocean_grids *grids, uint64_t now, cudaStream_t stream) {
    tune_trains<<<count_cells(*grids) / BLOCK_THREADS, BLOCK_THREADS, 0, stream>>>(*grids, now);
    return cudaGetLastError();
}

cudaError_t ocean_launch_spectra(const ocean_grids *grids, uint64_t now, cudaStream_t stream) {
    make_spectra<<<count_cells(*grids) / BLOCK_THREADS, BLOCK_THREADS, 0, stream>>>(*grids, now);
    return cudaGetLastError();
}

cudaError_t ocean_launch_surface(const ocean_grids *grids, float foam_left, demo_texel *frame,
                                 cudaStream_t stream) {
    const dim3 blocks(grids->sea.size * grids->sea.size / BLOCK_THREADS, OCEAN_CASCADES);
    make_surface<<<blocks, BLOCK_THREADS, 0, stream>>>(*grids, foam_left, frame);
    return cudaGetLastError();
}
