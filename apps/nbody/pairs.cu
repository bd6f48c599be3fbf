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
// If each side's bodies all have one mass, the masses are left out until the end. That spares two
// of a pair's 17 instructions, so the galaxies keep their bodies in runs of one kind.
//
// The sums meet in memory in any order, so their last bits differ from run to run.
#include "compute/stage.h"
#include "gravity.h"

// ---- The pairs that some of a device's own tiles have with the tiles ahead ----------------------

COMPUTE_EXTERN bool nbody_pairs_on_gpu(const nbody_arrays *arrays, int first_tile, int end_tile,
                                       nbody_reach reach, ferry_stream stream);

typedef struct nbody_span {
    int first;
    int end;
} nbody_span;

// How far ahead of `tile` the tiles that it meets are.
COMPUTE_ELEMENT nbody_span nbody_ahead_of(const nbody_arrays *arrays, int tile, nbody_reach reach) {
    const int all = (arrays->padded / NBODY_TILE + 1) / 2, own = arrays->end_tile - tile;
    const int near = own < all ? own : all;
    const nbody_span span = {reach == NBODY_FAR ? near : 0, reach == NBODY_NEAR ? near : all};
    return span;
}

#ifdef __CUDACC__
#include <algorithm>

constexpr int WARP = 32, HELD = NBODY_TILE / WARP;
constexpr unsigned ALL_LANES = ~0U;
// Found by trial on an H200. Neighbouring values are a few per cent slower.
constexpr int TURNS_UNROLLED = 4, WARPS_PER_SM = 16;

static __device__ void add_force(const nbody_arrays &arrays, int i, float3 force) {
    atomicAdd(&arrays.forces[i], force.x);
    atomicAdd(&arrays.forces[arrays.padded + i], force.y);
    atomicAdd(&arrays.forces[2 * arrays.padded + i], force.z);
}

// Adds to the forces on the held bodies, and gives the force on this lane's other.
template <bool ALIKE>
static __device__ float3 meet(const nbody_body (&held)[HELD], float3 (&forces)[HELD],
                              const nbody_body *others, float softening2) {
    float3 reaction = {0, 0, 0}, sums[HELD] = {};
#pragma unroll TURNS_UNROLLED
    for (int turn = 0; turn < WARP; turn++) {
        const nbody_body other = others[threadIdx.x + turn];
#pragma unroll
        for (int i = 0; i < HELD; i++) {
            const nbody_pair pair = nbody_pair_of(held[i], other, softening2);
            const float pull = ALIKE ? pair.nearness * pair.nearness * pair.nearness
                                     : nbody_pull(held[i], other, pair);
            sums[i].x += pull * pair.x, reaction.x -= pull * pair.x;
            sums[i].y += pull * pair.y, reaction.y -= pull * pair.y;
            sums[i].z += pull * pair.z, reaction.z -= pull * pair.z;
        }
        reaction = {__shfl_sync(ALL_LANES, reaction.x, threadIdx.x + 1),
                    __shfl_sync(ALL_LANES, reaction.y, threadIdx.x + 1),
                    __shfl_sync(ALL_LANES, reaction.z, threadIdx.x + 1)};
    }
    const float masses = ALIKE ? held[0].mass * others[0].mass : 1;
#pragma unroll
    for (int i = 0; i < HELD; i++)
        forces[i] = {forces[i].x + masses * sums[i].x, forces[i].y + masses * sums[i].y,
                     forces[i].z + masses * sums[i].z};
    return {masses * reaction.x, masses * reaction.y, masses * reaction.z};
}

static __global__ void __launch_bounds__(WARP, WARPS_PER_SM)
    pull_in_pairs(nbody_arrays arrays, int first_tile, nbody_reach reach, int groups_per_warp) {
    __shared__ nbody_body others[2 * WARP]; // twice over, so that no index has to wrap
    const int tile = first_tile + blockIdx.y, first = tile * NBODY_TILE + threadIdx.x;
    const nbody_span tiles = nbody_ahead_of(&arrays, tile, reach);
    const int start = HELD * tiles.first + blockIdx.x * groups_per_warp;
    const int end = min(start + groups_per_warp, HELD * tiles.end);
    if (start >= end)
        return;
    nbody_body held[HELD];
    float3 forces[HELD] = {};
    bool held_alike = true;
#pragma unroll
    for (int i = 0; i < HELD; i++) {
        held[i] = arrays.bodies[first + WARP * i];
        held_alike &= held[i].mass == arrays.bodies[tile * NBODY_TILE].mass;
    }

    for (int group = start; group < end; group++) {
        const int ahead = first + WARP * group;
        const int other = ahead < arrays.padded ? ahead : ahead - arrays.padded;
        __syncwarp();
        others[threadIdx.x] = others[threadIdx.x + WARP] = arrays.bodies[other];
        __syncwarp();
        const float3 reaction =
            __all_sync(ALL_LANES, held_alike && others[threadIdx.x].mass == others[0].mass)
                ? meet<true>(held, forces, others, arrays.softening2)
                : meet<false>(held, forces, others, arrays.softening2);
        // Within its own tile a pair comes up from both sides anyway.
        if (group >= HELD)
            add_force(arrays, other, reaction);
    }
#pragma unroll
    for (int i = 0; i < HELD; i++)
        add_force(arrays, first + WARP * i, forces[i]);
}

// Short warps keep every SM busy to the end, and long ones spend less on loading and adding.
bool nbody_pairs_on_gpu(const nbody_arrays *arrays, int first_tile, int end_tile, nbody_reach reach,
                        cudaStream_t stream) {
    const int all = HELD * nbody_ahead_of(arrays, first_tile, NBODY_NEAR_AND_FAR).end;
    const int groups_per_warp = std::clamp(all / 144, 1, 16);
    for (int first = first_tile; first < end_tile; first += arrays->tiles_per_launch) {
        // No later tile has more groups to meet than this.
        const int groups = HELD * nbody_ahead_of(arrays, first, reach).end;
        const dim3 warps((groups + groups_per_warp - 1) / groups_per_warp,
                         std::min(end_tile - first, arrays->tiles_per_launch));
        pull_in_pairs<<<warps, WARP, 0, stream>>>(*arrays, first, reach, groups_per_warp);
        if (!COMPUTE_LAUNCHED())
            return false;
    }
    return true;
}
#else
// Two tiles meet. The forces on the held one go to `total`, and the reactions straight to memory.
COMPUTE_WIDEST_VECTORS static void meet(const nbody_arrays *arrays, int tile, int other_tile,
                                        double *total) {
    float x[NBODY_TILE], y[NBODY_TILE], z[NBODY_TILE], mass[NBODY_TILE], sum[3][NBODY_TILE] = {{0}};
    for (int i = 0; i < NBODY_TILE; i++) {
        const nbody_body body = arrays->bodies[tile * NBODY_TILE + i];
        x[i] = body.x, y[i] = body.y, z[i] = body.z, mass[i] = body.mass;
    }
    for (int j = other_tile * NBODY_TILE; j < (other_tile + 1) * NBODY_TILE && j < arrays->count;
         j++) {
        const nbody_body other = arrays->bodies[j];
        // In one loop, the sums would queue behind the slow roots until the CPU had no room for
        // more.
        float nearness[NBODY_TILE];
        for (int i = 0; i < NBODY_TILE; i++)
            nearness[i] =
                nbody_pair_of((nbody_body){x[i], y[i], z[i]}, other, arrays->softening2).nearness;
        float back_x = 0, back_y = 0, back_z = 0;
#pragma omp simd reduction(+ : back_x, back_y, back_z)
        for (int i = 0; i < NBODY_TILE; i++) {
            const nbody_body body = {x[i], y[i], z[i], mass[i]};
            const nbody_pair pair = {other.x - x[i], other.y - y[i], other.z - z[i], nearness[i]};
            const float pull = nbody_pull(body, other, pair);
            sum[0][i] += pull * pair.x, back_x += pull * pair.x;
            sum[1][i] += pull * pair.y, back_y += pull * pair.y;
            sum[2][i] += pull * pair.z, back_z += pull * pair.z;
        }
        const float back[3] = {back_x, back_y, back_z};
        for (int axis = 0; axis < 3 && other_tile != tile; axis++)
            arrays->forces[axis * arrays->padded + j] -= back[axis];
    }
    for (int i = 0; i < 3 * NBODY_TILE; i++)
        total[i] += (double)sum[i / NBODY_TILE][i % NBODY_TILE];
}

// The threads share the tiles ahead, so no two add to one body's reaction.
static void nbody_pairs_on_cpu(const nbody_arrays *arrays, int first_tile, int end_tile,
                               nbody_reach reach) {
    for (int tile = first_tile; tile < end_tile; tile++) {
        const nbody_span tiles = nbody_ahead_of(arrays, tile, reach);
        double total[3 * NBODY_TILE] = {0};
#pragma omp parallel for reduction(+ : total) if (tiles.end - tiles.first > 1)
        for (int ahead = tiles.first; ahead < tiles.end; ahead++)
            meet(arrays, tile, (tile + ahead) % (arrays->padded / NBODY_TILE), total);
        for (int i = 0; i < 3 * NBODY_TILE; i++)
            arrays->forces[i / NBODY_TILE * arrays->padded + tile * NBODY_TILE + i % NBODY_TILE] +=
                (float)total[i];
    }
}
#endif

// ---- Adding the reactions that other devices have worked out ------------------------------------

typedef struct nbody_inbox {
    nbody_arrays arrays;
    int senders;
    const float *reactions; // [sender][axis][the device's own bodies, with any padding]
} nbody_inbox;

COMPUTE_ELEMENT void nbody_add_reactions(const nbody_inbox *inbox, int own, int axis) {
    const nbody_arrays *arrays = &inbox->arrays;
    const int length = (arrays->end_tile - arrays->first_tile) * NBODY_TILE;
    float sum = 0;
    for (int sender = 0; sender < inbox->senders; sender++)
        sum += inbox->reactions[(3 * sender + axis) * length + own];
    arrays->forces[axis * arrays->padded + arrays->first_tile * NBODY_TILE + own] += sum;
}

COMPUTE_EACH_IN_BLOCKS(nbody_add_reactions, nbody_inbox, NBODY_TILE, 1)
