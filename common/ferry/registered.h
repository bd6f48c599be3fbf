// A GL buffer that is registered with CUDA, on the GPU that draws.
//
// Mapping lends the buffer to CUDA once GL's earlier commands are done. Unmapping gives it back
// once the stream's earlier work is done. CUDA would leave that wait to GL, but if a kernel then
// faults, GL waits for ever. So the host waits first, and a fault becomes an error.
#pragma once

#include "ferry/cuda.h"
#include "ferry/transport.h"

typedef struct ferry_registered {
    cudaGraphicsResource_t resource;
    cudaStream_t stream;
    bool mapped;
    void *address; // while it is mapped; it may change from one mapping to the next
} ferry_registered;

// Makes the slot's buffer too. The GPU that draws must be current for each of these.
ferry_status ferry_registered_create(ferry_registered *self, ferry_slot *slot, cudaStream_t stream);
void ferry_registered_destroy(ferry_registered *self, const ferry_gl *gl);

ferry_status ferry_registered_map(ferry_registered *self);
// Does nothing if the buffer is not mapped.
ferry_status ferry_registered_unmap(ferry_registered *self);
