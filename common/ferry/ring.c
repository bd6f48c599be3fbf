#include "ferry/ring.h"

#include <stdlib.h>

#include "ferry/error.h"
#include "ferry/gpu.h"

ferry_status ferry_ring_create(ferry_ring *ring, const ferry_transport *transport, ferry_ends *ends,
                               ferry_shape shape) {
    *ring = (ferry_ring){transport, shape.backward ? &transport->backward : &transport->forward,
                         shape.endpoint != NULL};
    while (ring->depth < shape.depth) {
        void *state = NULL;
        if (transport->state_bytes > 0) {
            state = calloc(1, transport->state_bytes);
            if (!state)
                return FERRY_RAISE(FERRY_ERROR_MEMORY, "out of memory for a channel's slot");
        }
        ferry_slot *slot = &ring->slots[ring->depth++];
        *slot = (ferry_slot){ends,        shape.endpoint, shape.backward, shape.write_only,
                             shape.bytes, .state = state};
        slot->shared = ring->slots[0].state;
        FERRY_TRY(transport->create(slot));
    }
    return FERRY_OK;
}

void ferry_ring_destroy(ferry_ring *ring) {
    while (ring->depth > 0) {
        ferry_slot *slot = &ring->slots[--ring->depth];
        if (ring->transport->destroy)
            ring->transport->destroy(slot);
        slot->ends->gl.DeleteBuffers(1, &slot->buffer);
        free(slot->state);
    }
}

ferry_status ferry_switch(ferry_ends *ends) {
    return FERRY_WITH_CUDA && ends->asked ? ferry_registered_switch(ends) : FERRY_OK;
}

static ferry_status ask_and_step(void (*ask)(ferry_slot *), ferry_step *step, ferry_slot *slot) {
    if (ask)
        ask(slot);
    FERRY_TRY(ferry_switch(slot->ends));
    return ferry_take_step(step, slot);
}

ferry_status ferry_ring_begin(const ferry_ring *ring, ferry_slot *slot) {
    return ask_and_step(ring->steps->ask_to_begin, ring->steps->begin, slot);
}

ferry_status ferry_ring_show(const ferry_ring *ring, ferry_slot *slot) {
    return ask_and_step(ring->steps->ask_to_show, ring->steps->show, slot);
}
