// The compute GPU: all that the library asks of CUDA outside the routes. A build without CUDA
// has none of these functions, so FERRY_ON_GPU, which is then a constant, guards each call.
#pragma once

#include "ferry/transport.h"

#define FERRY_ON_GPU(ends) (FERRY_WITH_CUDA && (ends)->device != FERRY_NO_GPU)

void ferry_gpu_gather(ferry_machine *machine);

// Makes the compute GPU current and creates its streams. Fails if the GPU is busy, has fewer than
// `bytes` free, or cannot run a kernel. Follow it with ferry_gpu_close either way.
ferry_status ferry_gpu_open(ferry_ends *ends, size_t bytes);
void ferry_gpu_close(ferry_ends *ends);

ferry_status ferry_gpu_make_current(const ferry_ends *ends);
ferry_status ferry_gpu_fill_pattern(const ferry_ends *ends, void *data, size_t bytes,
                                    uint32_t salt);
// Copies device memory to the host, after the compute stream's work, and waits for it.
ferry_status ferry_gpu_read(const ferry_ends *ends, void *host, const void *data, size_t bytes);
