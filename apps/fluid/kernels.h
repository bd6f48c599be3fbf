// The fluid's kernels. Each launcher queues one on the stream.
#pragma once

#include <cuda_runtime_api.h>

#include "stages.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t fluid_launch_stage(const fluid_step *step, fluid_stage stage, cudaStream_t stream);
cudaError_t fluid_launch_projection(fluid_vector *waves, const float *diffusion, int size,
                                    cudaStream_t stream);

#ifdef __cplusplus
}
#endif
