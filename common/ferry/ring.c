#include "ferry/ring.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/pattern.h"
#include "ferry/error.h"
#include "ferry/gpu.h"

// ---- The self-check -----------------------------------------------------------------------------

// Working in pieces keeps the check's own memory small beside the channel's.
enum {
    PIECE_BYTES = 1 << 20
};

typedef struct checker {
    const ferry_gl *gl;
    bool first_round; // which compares only the first piece
    // GL's end is reached by a copy to or from this buffer, so that it is the GPU that touches it.
    GLuint scratch;
    uint32_t expected[PIECE_BYTES / 4];
    uint32_t arrived[PIECE_BYTES / 4];
} checker;

// Puts the pattern from `offset` on in `expected`, and returns the piece's length.
static size_t expect_piece(checker *self, const ferry_slot *slot, size_t offset, uint32_t salt) {
    const size_t rest = slot->bytes - offset;
    const size_t bytes = rest < PIECE_BYTES ? rest : PIECE_BYTES;
    ferry_pattern_fill(self->expected, bytes, offset / 4, salt);
    return bytes;
}

static ferry_status write_by_gl(checker *self, const ferry_slot *slot, uint32_t salt) {
    // Programs may fill a buffer this way too, which Mesa's d3d12 ignores while it is mapped.
    if (self->first_round)
        return ferry_gl_buffer_write(self->gl, slot->buffer, expect_piece(self, slot, 0, salt),
                                     self->expected);
    for (size_t offset = 0; offset < slot->bytes; offset += PIECE_BYTES) {
        const size_t bytes = expect_piece(self, slot, offset, salt);
        FERRY_TRY(ferry_gl_buffer_write(self->gl, self->scratch, bytes, self->expected));
        FERRY_TRY(ferry_gl_buffer_copy(self->gl, self->scratch, 0, slot->buffer, offset, bytes));
    }
    return FERRY_OK;
}

static ferry_status write_pattern(checker *self, const ferry_slot *slot, uint32_t salt) {
    if (slot->backward)
        return write_by_gl(self, slot, salt);
    if (FERRY_ON_GPU(slot->ends))
        return ferry_gpu_fill_pattern(slot->ends, slot->data, slot->bytes, salt);
    ferry_pattern_fill(slot->data, slot->bytes, 0, salt);
    return FERRY_OK;
}

static ferry_status read_piece(checker *self, const ferry_slot *slot, size_t offset, size_t bytes) {
    if (!slot->backward) {
        FERRY_TRY(ferry_gl_buffer_copy(self->gl, slot->buffer, offset, self->scratch, 0, bytes));
        return ferry_gl_buffer_read(self->gl, self->scratch, bytes, self->arrived);
    }
    const char *piece = (const char *)slot->data + offset;
    if (FERRY_ON_GPU(slot->ends))
        return ferry_gpu_read(slot->ends, self->arrived, piece, bytes);
    memcpy(self->arrived, piece, bytes);
    return FERRY_OK;
}

static ferry_status send(checker *self, const ferry_steps *steps, ferry_slot *slot, uint32_t salt) {
    slot->length = slot->bytes;
    FERRY_TRY(ferry_take_step(steps->begin, slot));
    FERRY_TRY(write_pattern(self, slot, salt));
    FERRY_TRY(ferry_take_step(steps->submit, slot));
    return ferry_take_step(steps->show, slot);
}

// Each read is finished when it returns, so the slot needs no retiring.
static ferry_status compare(checker *self, const ferry_slot *slot, uint32_t salt) {
    const size_t reach = self->first_round ? 1 : slot->bytes;
    for (size_t offset = 0; offset < reach; offset += PIECE_BYTES) {
        const size_t bytes = expect_piece(self, slot, offset, salt);
        FERRY_TRY(read_piece(self, slot, offset, bytes));
        if (memcmp(self->expected, self->arrived, bytes) != 0)
            return FERRY_RAISE(FERRY_ERROR_GL,
                               "a test pattern of %zu bytes did not arrive intact, though no call "
                               "reported an error",
                               slot->bytes);
    }
    return FERRY_OK;
}

static ferry_status go_round(checker *self, ferry_ring *ring, bool first_round) {
    self->first_round = first_round;
    // Never the same salt twice: recycled memory may still hold an earlier check's pattern.
    static atomic_uint next_salt;
    const uint32_t salt = atomic_fetch_add(&next_salt, FERRY_MAX_DEPTH);

    // All are sent before any is read, so that slots that share memory are caught too.
    for (int i = 0; i < ring->depth; i++)
        FERRY_TRY(send(self, ring->steps, &ring->slots[i], salt + (uint32_t)i));
    for (int i = 0; i < ring->depth; i++)
        FERRY_TRY(compare(self, &ring->slots[i], salt + (uint32_t)i));
    return FERRY_OK;
}

static ferry_status check_slots(checker *self, ferry_ring *ring) {
    FERRY_TRY(ferry_gl_buffer_create(self->gl, PIECE_BYTES,
                                     ring->slots->backward ? GL_STREAM_DRAW : GL_STREAM_READ,
                                     &self->scratch));
    // Twice, since a driver that kept a copy of what it first read would pass once.
    FERRY_TRY(go_round(self, ring, true));
    return go_round(self, ring, false);
}

static ferry_status self_check(ferry_ring *ring) {
    checker *self = calloc(1, sizeof *self);
    if (!self)
        return FERRY_RAISE(FERRY_ERROR_MEMORY, "out of memory for the self-check");
    self->gl = &ring->slots->ends->gl;
    const ferry_status status = check_slots(self, ring);
    self->gl->DeleteBuffers(1, &self->scratch);
    free(self);
    return status;
}

// ---- The ring -----------------------------------------------------------------------------------

static ferry_status create_slots(ferry_ring *ring, const ferry_ends *ends, ferry_shape shape) {
    const ferry_transport *transport = ring->transport;
    while (ring->depth < shape.depth) {
        void *state = NULL;
        if (transport->state_bytes > 0) {
            state = calloc(1, transport->state_bytes);
            if (!state)
                return FERRY_RAISE(FERRY_ERROR_MEMORY, "out of memory for a channel's slot");
        }
        ferry_slot *slot = &ring->slots[ring->depth++];
        *slot = (ferry_slot){
            .ends = ends, .backward = shape.backward, .bytes = shape.bytes, .state = state};
        FERRY_TRY(transport->create(slot));
    }
    return FERRY_OK;
}

ferry_status ferry_ring_create(ferry_ring *ring, const ferry_transport *transport,
                               const ferry_ends *ends, ferry_shape shape) {
    *ring = (ferry_ring){transport, shape.backward ? &transport->backward : &transport->forward};
    ferry_status status = create_slots(ring, ends, shape);
    if (status == FERRY_OK)
        status = self_check(ring);
    if (status != FERRY_OK)
        ferry_ring_destroy(ring);
    return status;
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
