// A ring of slots on one transport.
#pragma once

#include "ferry/transport.h"

typedef struct ferry_ring {
    const ferry_transport *transport;
    const ferry_steps *steps; // the transport's, for this ring's direction
    bool in_place;            // its slots work on the endpoint itself, and have no buffers
    bool moves;               // the self-check saw a slot's memory change its address
    int depth;
    ferry_slot slots[FERRY_MAX_DEPTH];
} ferry_ring;

// Follow it with ferry_ring_destroy either way.
ferry_status ferry_ring_create(ferry_ring *ring, const ferry_transport *transport, ferry_ends *ends,
                               ferry_shape shape);
void ferry_ring_destroy(ferry_ring *ring);

// Makes the switch between CUDA and GL that slots have asked for, if any have.
ferry_status ferry_switch(ferry_ends *ends);

// Each takes that step for one slot alone, with the switch that it needs.
ferry_status ferry_ring_begin(const ferry_ring *ring, ferry_slot *slot);
ferry_status ferry_ring_show(const ferry_ring *ring, ferry_slot *slot);
