// The program's end of a frame, wherever it is: on the host, on a GPU, or in CUDA arrays.
#pragma once

#include "ferry/transport.h"

// Makes memory for one frame, as arrays if the endpoint asks for them and there is a GPU. Follow it
// with ferry_memory_destroy either way.
ferry_status ferry_memory_create(ferry_memory *self, const ferry_ends *ends,
                                 const ferry_endpoint *endpoint);
void ferry_memory_destroy(ferry_memory *self, const ferry_ends *ends);

// Each copies between the memory and plain bytes, which may be on the host. On a GPU the copy is
// queued on the compute stream. Arrays go whole, and need the descriptor.
ferry_status ferry_memory_write(const ferry_memory *self, const ferry_ends *ends,
                                const ferry_channel_desc *desc, const void *from, size_t bytes);
ferry_status ferry_memory_read(const ferry_memory *self, const ferry_ends *ends,
                               const ferry_channel_desc *desc, void *to, size_t bytes);
// Waits for those copies.
ferry_status ferry_memory_finish(const ferry_ends *ends);

// What tells one frame's memory from another's.
static inline const void *ferry_memory_address(const ferry_memory *self) {
    return self->data ? self->data : self->arrays[0];
}
