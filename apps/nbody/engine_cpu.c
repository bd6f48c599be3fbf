// Gravity on the CPU. Each thread takes a group of bodies, one to each lane of its vectors, so no
// sum changes its order with the number of threads or the width of the vectors.
#include "solver.h"

enum {
    GROUP = 32
};

typedef struct group {
    float x[GROUP], y[GROUP], z[GROUP], mass[GROUP];
} group;

static group group_at(const nbody_arrays *arrays, int first) {
    group lanes;
    for (int i = 0; i < GROUP; i++) {
        const nbody_body body = arrays->bodies[first + i];
        lanes.x[i] = body.x, lanes.y[i] = body.y, lanes.z[i] = body.z, lanes.mass[i] = body.mass;
    }
    return lanes;
}

static int end_of_tile(const nbody_arrays *arrays, int tile) {
    return tile + NBODY_TILE < arrays->count ? tile + NBODY_TILE : arrays->count;
}

// A float would lose the last of a million small terms, so each tile's sum is added in double.
DEMO_WIDEST_VECTORS static void pull_on_group(const nbody_arrays *arrays, int first) {
    const group lanes = group_at(arrays, first);
    double total[3][GROUP] = {{0}};
    for (int tile = 0; tile < arrays->count; tile += NBODY_TILE) {
        float sum[3][GROUP] = {{0}};
        for (int j = tile; j < end_of_tile(arrays, tile); j++) {
            const nbody_body other = arrays->bodies[j];
            for (int i = 0; i < GROUP; i++) {
                const nbody_body body = {lanes.x[i], lanes.y[i], lanes.z[i], lanes.mass[i]};
                const nbody_pair pair = nbody_pair_of(body, other, arrays->softening2);
                const float pull = nbody_pull(body, other, pair);
                sum[0][i] += pull * pair.x;
                sum[1][i] += pull * pair.y;
                sum[2][i] += pull * pair.z;
            }
        }
        for (int i = 0; i < 3 * GROUP; i++)
            total[i / GROUP][i % GROUP] += (double)sum[i / GROUP][i % GROUP];
    }
    for (int i = 0; i < 3 * GROUP; i++)
        arrays->forces[i / GROUP * arrays->padded + first + i % GROUP] =
            (float)total[i / GROUP][i % GROUP];
}

DEMO_WIDEST_VECTORS static void weigh_group(const nbody_arrays *arrays, int first) {
    const group lanes = group_at(arrays, first);
    double potential[GROUP] = {0};
    for (int j = 0; j < arrays->count; j++) {
        const nbody_body other = arrays->bodies[j];
        for (int i = 0; i < GROUP; i++) {
            const nbody_body body = {lanes.x[i], lanes.y[i], lanes.z[i], lanes.mass[i]};
            const float mass = first + i == j ? 0 : other.mass;
            potential[i] +=
                (double)(mass * nbody_pair_of(body, other, arrays->softening2).nearness);
        }
    }
    for (int i = 0; i < GROUP; i++)
        arrays->energies[first + i] = nbody_energy(arrays, first + i, (float)potential[i]);
}

static void for_each_group(const nbody_arrays *arrays, void (*work)(const nbody_arrays *, int)) {
#pragma omp parallel for schedule(dynamic, 4) if (arrays->count > NBODY_TILE)
    for (int first = 0; first < arrays->count; first += GROUP)
        work(arrays, first);
}

static bool begin_step(const nbody_arrays *arrays, float dt, ferry_stream stream) {
    (void)stream;
    for (int i = 0; i < arrays->count; i++)
        nbody_begin_step(arrays, i, dt);
    return true;
}

static bool find_forces(const nbody_arrays *arrays, nbody_kernel kernel, ferry_stream stream) {
    (void)kernel, (void)stream;
    for_each_group(arrays, pull_on_group);
    return true;
}

static bool end_step(const nbody_arrays *arrays, float dt, nbody_vector *frame,
                     ferry_stream stream) {
    (void)stream;
    for (int i = 0; i < arrays->count; i++)
        nbody_end_step(arrays, i, dt, frame);
    return true;
}

static bool find_energies(const nbody_arrays *arrays, ferry_stream stream) {
    (void)stream;
    for_each_group(arrays, weigh_group);
    return true;
}

const nbody_engine nbody_engine_cpu = {&demo_processor_cpu, begin_step, find_forces, end_step,
                                       find_energies};
