// The n-body kernels. Each launcher queues one on the stream.
#pragma once

#include <cuda_runtime_api.h>

#include "gravity.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t nbody_launch_begin_step(const nbody_arrays *arrays, float dt, cudaStream_t stream);
cudaError_t nbody_launch_end_step(const nbody_arrays *arrays, float dt, nbody_vector *frame,
                                  cudaStream_t stream);

// The work of these grows as the square of the count, so a launch may take only some of the tiles.
typedef cudaError_t nbody_launcher(const nbody_arrays *arrays, int first_tile, int tiles,
                                   cudaStream_t stream);
nbody_launcher nbody_launch_plain;
nbody_launcher nbody_launch_pairs;
nbody_launcher nbody_launch_energies;

#ifdef __cplusplus
}
#endif
