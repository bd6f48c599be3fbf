// direct: CUDA and GL are on one GPU, so kernels use the GL buffer itself and nothing is copied.
// The buffer is mapped while it is CUDA's turn, and unmapped while it is GL's.
#include "ferry/registered.h"

static ferry_status create(ferry_slot *slot) {
    return ferry_registered_create(slot->state, slot, slot->ends->compute);
}

static ferry_status lend_to_cuda(ferry_slot *slot) {
    ferry_registered *buffer = slot->state;
    FERRY_TRY(ferry_registered_map(buffer));
    slot->data = buffer->address;
    return FERRY_OK;
}

static ferry_status return_to_gl(ferry_slot *slot) {
    return ferry_registered_unmap(slot->state);
}

static void destroy(ferry_slot *slot) {
    ferry_registered_destroy(slot->state, &slot->ends->gl);
}

const ferry_transport ferry_transport_direct = {
    .state_bytes = sizeof(ferry_registered),
    .create = create,
    .forward = {.begin = lend_to_cuda, .submit = return_to_gl},
    .backward = {.begin = return_to_gl, .show = lend_to_cuda},
    .destroy = destroy,
};
