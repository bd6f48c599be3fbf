#include "ferry/ring.h"

#include <stdlib.h>

#include "ferry/error.h"
#include "ferry/self_check.h"

static ferry_status create_slots(ferry_ring *ring, const ferry_link *link, ferry_shape shape) {
    const ferry_transport *transport = ring->transport;
    while (ring->depth < shape.depth) {
        void *state = NULL;
        if (transport->state_bytes > 0) {
            state = calloc(1, transport->state_bytes);
            if (!state)
                return FERRY_FAIL(FERRY_ERROR_MEMORY, "out of memory for a channel's slot");
        }
        ferry_slot *slot = &ring->slots[ring->depth++];
        *slot = (ferry_slot){
            .link = link, .backward = shape.backward, .bytes = shape.bytes, .state = state};
        FERRY_TRY(transport->create(slot));
    }
    return FERRY_OK;
}

ferry_status ferry_ring_create(ferry_ring *ring, const ferry_transport *transport,
                               const ferry_link *link, ferry_shape shape) {
    *ring = (ferry_ring){transport, shape.backward ? &transport->backward : &transport->forward};
    ferry_status status = create_slots(ring, link, shape);
    if (status == FERRY_OK)
        status = ferry_self_check(ring);
    if (status != FERRY_OK)
        ferry_ring_destroy(ring);
    return status;
}

void ferry_ring_destroy(ferry_ring *ring) {
    while (ring->depth > 0) {
        ferry_slot *slot = &ring->slots[--ring->depth];
        if (ring->transport->destroy)
            ring->transport->destroy(slot);
        slot->link->gl.DeleteBuffers(1, &slot->buffer);
        free(slot->state);
    }
}
