// A ring of slots on one transport, proven by a test pattern.
//
// Interop can fail in silence: every call succeeds and GL draws zeros, at some sizes and not at
// others. So the pattern crosses every slot, at its real size, before any of them is trusted.
#pragma once

#include "ferry/transport.h"

typedef struct ferry_ring {
    const ferry_transport *transport;
    const ferry_steps *steps; // the transport's, for this ring's direction
    int depth;
    ferry_slot slots[FERRY_MAX_DEPTH];
} ferry_ring;

// On failure nothing is left to destroy.
ferry_status ferry_ring_create(ferry_ring *ring, const ferry_transport *transport,
                               const ferry_ends *ends, ferry_shape shape);
void ferry_ring_destroy(ferry_ring *ring);
