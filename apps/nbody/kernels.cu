// The leapfrog and the plain sum of forces. pairs.cu has the fast one.
#include "kernels.h"

static __global__ void begin_step(nbody_arrays arrays, float dt) {
    const int i = blockIdx.x * NBODY_TILE + threadIdx.x;
    if (i < arrays.count)
        nbody_begin_step(&arrays, i, dt);
}

static __global__ void end_step(nbody_arrays arrays, float dt, nbody_vector *frame) {
    const int i = blockIdx.x * NBODY_TILE + threadIdx.x;
    if (i < arrays.count)
        nbody_end_step(&arrays, i, dt, frame);
}

// A thread for each body. The block fetches a tile of the others together, and then every thread
// reads all of it from shared memory. No thread adds to another's sum, so a run repeats to the bit.
static __global__ void pull_plainly(nbody_arrays arrays, int first_tile) {
    __shared__ nbody_body others[NBODY_TILE];
    const int i = (first_tile + blockIdx.x) * NBODY_TILE + threadIdx.x;
    const nbody_body body = arrays.bodies[i];
    float3 total = {0, 0, 0};
    for (int tile = 0; tile < arrays.count; tile += NBODY_TILE) {
        __syncthreads();
        others[threadIdx.x] = arrays.bodies[tile + threadIdx.x];
        __syncthreads();
        // A float would lose the last of a million small terms, so each tile has a sum of its own.
        float3 sum = {0, 0, 0};
#pragma unroll 16
        for (const nbody_body other : others) {
            const nbody_pair pair = nbody_pair_of(body, other, arrays.softening2);
            const float pull = nbody_pull(body, other, pair);
            sum = {sum.x + pull * pair.x, sum.y + pull * pair.y, sum.z + pull * pair.z};
        }
        total = {total.x + sum.x, total.y + sum.y, total.z + sum.z};
    }
    arrays.forces[i] = total.x;
    arrays.forces[arrays.padded + i] = total.y;
    arrays.forces[2 * arrays.padded + i] = total.z;
}

static __global__ void weigh(nbody_arrays arrays, int first_tile) {
    const int i = (first_tile + blockIdx.x) * NBODY_TILE + threadIdx.x;
    const nbody_body body = arrays.bodies[i];
    double potential = 0;
    for (int tile = 0; tile < arrays.count; tile += NBODY_TILE) {
        float sum = 0;
#pragma unroll 16
        for (int j = tile; j < tile + NBODY_TILE; j++) {
            const nbody_body other = arrays.bodies[j];
            sum += j == i ? 0 : other.mass * nbody_pair_of(body, other, arrays.softening2).nearness;
        }
        potential += sum;
    }
    arrays.energies[i] = nbody_energy(&arrays, i, (float)potential);
}

cudaError_t nbody_launch_begin_step(const nbody_arrays *arrays, float dt, cudaStream_t stream) {
    begin_step<<<arrays->padded / NBODY_TILE, NBODY_TILE, 0, stream>>>(*arrays, dt);
    return cudaGetLastError();
}

cudaError_t nbody_launch_end_step(const nbody_arrays *arrays, float dt, nbody_vector *frame,
                                  cudaStream_t stream) {
    end_step<<<arrays->padded / NBODY_TILE, NBODY_TILE, 0, stream>>>(*arrays, dt, frame);
    return cudaGetLastError();
}

cudaError_t nbody_launch_plain(const nbody_arrays *arrays, int first_tile, int tiles,
                               cudaStream_t stream) {
    pull_plainly<<<tiles, NBODY_TILE, 0, stream>>>(*arrays, first_tile);
    return cudaGetLastError();
}

cudaError_t nbody_launch_energies(const nbody_arrays *arrays, int first_tile, int tiles,
                                  cudaStream_t stream) {
    weigh<<<tiles, NBODY_TILE, 0, stream>>>(*arrays, first_tile);
    return cudaGetLastError();
}
