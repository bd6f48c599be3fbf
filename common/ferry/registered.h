// A GL object that is registered with CUDA, on the GPU that draws.
//
// Mapping lends the object to CUDA once GL's earlier commands are done. Unmapping gives it back
// once the stream's earlier work is done. CUDA would leave that wait to GL, but if a kernel then
// faults, GL waits for ever. So the host waits first, and a fault becomes an error.
//
// Either call switches the GPU between GL and CUDA, which takes long however little is mapped. So
// slots only ask for what they need, and ferry_registered_switch moves all their objects at once.
#pragma once

#include "ferry/cuda.h"
#include "ferry/transport.h"

typedef enum ferry_side {
    FERRY_SIDE_GL,
    FERRY_SIDE_CUDA,
} ferry_side;

typedef struct ferry_registered {
    cudaGraphicsResource_t resource;
    cudaStream_t stream;
    ferry_side side; // that has it

    // What has been asked for.
    ferry_side wanted;
    ferry_step *copy;
    ferry_slot *slot;
    struct ferry_registered *next;
} ferry_registered;

// Registers the slot's endpoint or, if it has none, a buffer that this makes for it. The GPU that
// draws must be current for each of these.
ferry_status ferry_registered_create(ferry_registered *self, ferry_slot *slot, cudaStream_t stream);
void ferry_registered_destroy(ferry_registered *self, const ferry_gl *gl);

// Asks that the next switch leave the object on that side. If there is a `copy`, the switch takes
// that step on the way, with the object mapped. All that ask for one switch must share a stream.
void ferry_registered_ask(ferry_registered *self, ferry_slot *slot, ferry_side side,
                          ferry_step *copy);

// Where a mapped object is. That may change from one mapping to the next.
ferry_status ferry_registered_find(const ferry_registered *self, const ferry_slot *slot,
                                   ferry_memory *memory);
