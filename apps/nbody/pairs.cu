// The fast sum of forces. Each pair is worked out once, and its force goes to both bodies.
//
// A warp holds one tile in its registers, eight bodies to a lane, and meets the others 32 at a
// time. Each lane starts with a different one, and they pass round the warp with their sums:
//
//     turn 0   lane 0 meets other 0   lane 1 meets other 1   ...
//     turn 1   lane 0 meets other 1   lane 1 meets other 2   ...
//
// The tiles stand in a ring, and each meets itself and the half of the ring that lies ahead. Their
// number is odd, so every two tiles meet exactly once.
//
// The sums meet in memory in any order, so their last bits differ from run to run.
#include <algorithm>

#include "gravity.h"

constexpr int WARP = 32, HELD = NBODY_TILE / WARP;
constexpr unsigned ALL_LANES = ~0U;
// Found by trial on an H100. Neighbouring values are up to 5% slower.
constexpr int TURNS_UNROLLED = 4, WARPS_PER_SM = 8;

// The groups of 32 that each tile meets.
static __host__ __device__ int groups_ahead(const nbody_arrays &arrays) {
    return HELD * (arrays.padded / NBODY_TILE + 1) / 2;
}

static __device__ void add_force(const nbody_arrays &arrays, int i, float3 force) {
    atomicAdd(&arrays.forces[i], force.x);
    atomicAdd(&arrays.forces[arrays.padded + i], force.y);
    atomicAdd(&arrays.forces[2 * arrays.padded + i], force.z);
}

// Adds to the forces on the held bodies, and gives the force on this lane's other.
static __device__ float3 meet(const nbody_body (&held)[HELD], float3 (&forces)[HELD],
                              const nbody_body *others, float softening2) {
    float3 reaction = {0, 0, 0};
#pragma unroll TURNS_UNROLLED
    for (int turn = 0; turn < WARP; turn++) {
        const nbody_body other = others[threadIdx.x + turn];
        // All the square roots are started before any is needed.
        nbody_pair pairs[HELD];
#pragma unroll
        for (int i = 0; i < HELD; i++)
            pairs[i] = nbody_pair_of(held[i], other, softening2);
#pragma unroll
        for (int i = 0; i < HELD; i++) {
            const float pull = nbody_pull(held[i], other, pairs[i]);
            forces[i].x += pull * pairs[i].x, reaction.x -= pull * pairs[i].x;
            forces[i].y += pull * pairs[i].y, reaction.y -= pull * pairs[i].y;
            forces[i].z += pull * pairs[i].z, reaction.z -= pull * pairs[i].z;
        }
        reaction = {__shfl_sync(ALL_LANES, reaction.x, threadIdx.x + 1),
                    __shfl_sync(ALL_LANES, reaction.y, threadIdx.x + 1),
                    __shfl_sync(ALL_LANES, reaction.z, threadIdx.x + 1)};
    }
    return reaction;
}

static __global__ void __launch_bounds__(WARP, WARPS_PER_SM)
    pull_in_pairs(nbody_arrays arrays, int first_tile, int groups_per_warp) {
    __shared__ nbody_body others[2 * WARP]; // twice over, so that no index has to wrap
    const int first = (first_tile + blockIdx.y) * NBODY_TILE + threadIdx.x;
    nbody_body held[HELD];
    float3 forces[HELD] = {};
#pragma unroll
    for (int i = 0; i < HELD; i++)
        held[i] = arrays.bodies[first + WARP * i];

    const int start = blockIdx.x * groups_per_warp;
    const int end = min(start + groups_per_warp, groups_ahead(arrays));
    for (int group = start; group < end; group++) {
        const int ahead = first + WARP * group;
        const int other = ahead < arrays.padded ? ahead : ahead - arrays.padded;
        __syncwarp();
        others[threadIdx.x] = others[threadIdx.x + WARP] = arrays.bodies[other];
        __syncwarp();
        const float3 reaction = meet(held, forces, others, arrays.softening2);
        // Within its own tile a pair comes up from both sides anyway.
        if (group >= HELD)
            add_force(arrays, other, reaction);
    }
#pragma unroll
    for (int i = 0; i < HELD; i++)
        add_force(arrays, first + WARP * i, forces[i]);
}

// Short warps keep every SM busy to the end, and long ones spend less on loading and adding.
void nbody_launch_pairs(const nbody_arrays *arrays, int first_tile, int tiles,
                        cudaStream_t stream) {
    const int groups = groups_ahead(*arrays), groups_per_warp = std::clamp(groups / 192, 1, 16);
    const dim3 warps((groups + groups_per_warp - 1) / groups_per_warp, tiles);
    pull_in_pairs<<<warps, WARP, 0, stream>>>(*arrays, first_tile, groups_per_warp);
}
