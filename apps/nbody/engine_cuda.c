// Gravity on a GPU.
#include "compute/cuda_check.h"
#include "kernels.h"
#include "solver.h"

// A GPU that drives a screen cannot redraw it during a kernel, and kills one that takes seconds. So
// there a launch gets about 20 ms of work.
static bool tiles_per_launch(const nbody_arrays *arrays, int *tiles) {
    const double pairs_per_sm = 2e8;
    int device = 0, has_watchdog = 0, sms = 0;
    if (!DEMO_CUDA(cudaGetDevice, &device) ||
        !DEMO_CUDA(cudaDeviceGetAttribute, &has_watchdog, cudaDevAttrKernelExecTimeout, device) ||
        !DEMO_CUDA(cudaDeviceGetAttribute, &sms, cudaDevAttrMultiProcessorCount, device))
        return false;
    // The plain kernel gives a tile to one SM, so fewer tiles than SMs would take no less time.
    const double each = fmax(floor(pairs_per_sm / NBODY_TILE / arrays->padded), 1);
    *tiles = has_watchdog ? sms * (int)each : arrays->padded / NBODY_TILE;
    return true;
}

static bool launch_in_parts(nbody_launcher *launch, const nbody_arrays *arrays,
                            cudaStream_t stream) {
    int most = 0;
    if (!tiles_per_launch(arrays, &most))
        return false;
    const int tiles = arrays->padded / NBODY_TILE;
    for (int first = 0; first < tiles; first += most)
        if (!DEMO_CUDA(launch, arrays, first, tiles - first < most ? tiles - first : most, stream))
            return false;
    return true;
}

static bool begin_step(const nbody_arrays *arrays, float dt, cudaStream_t stream) {
    return DEMO_CUDA(nbody_launch_begin_step, arrays, dt, stream);
}

static bool find_forces(const nbody_arrays *arrays, nbody_kernel kernel, cudaStream_t stream) {
    return launch_in_parts(kernel == NBODY_PLAIN ? nbody_launch_plain : nbody_launch_pairs, arrays,
                           stream);
}

static bool end_step(const nbody_arrays *arrays, float dt, nbody_vector *frame,
                     cudaStream_t stream) {
    return DEMO_CUDA(nbody_launch_end_step, arrays, dt, frame, stream);
}

static bool find_energies(const nbody_arrays *arrays, cudaStream_t stream) {
    return launch_in_parts(nbody_launch_energies, arrays, stream);
}

const nbody_engine nbody_engine_cuda = {&demo_processor_cuda, begin_step, find_forces, end_step,
                                        find_energies};
