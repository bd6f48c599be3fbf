#include "ferry/self_check.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/pattern.h"
#include "ferry/error.h"
#include "ferry/gpu.h"
#include "ferry/memory.h"

// Never the same salts twice: recycled memory may still hold an earlier check's pattern.
static uint32_t new_salts(void) {
    static atomic_uint next;
    return atomic_fetch_add(&next, FERRY_MAX_DEPTH);
}

static ferry_status require_equal(const void *sent, const void *arrived, size_t bytes,
                                  const ferry_slot *slot) {
    if (memcmp(sent, arrived, bytes) == 0)
        return FERRY_OK;
    return FERRY_RAISE(
        FERRY_ERROR_GL,
        "a test pattern of %zu bytes did not arrive intact, though no call reported an error",
        slot->bytes);
}

// ---- A ring of buffers --------------------------------------------------------------------------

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
        return ferry_gpu_fill_pattern(slot->ends, slot->memory.data, slot->bytes, salt);
    ferry_pattern_fill(slot->memory.data, slot->bytes, 0, salt);
    return FERRY_OK;
}

static ferry_status read_piece(checker *self, const ferry_slot *slot, size_t offset, size_t bytes) {
    if (!slot->backward) {
        FERRY_TRY(ferry_gl_buffer_copy(self->gl, slot->buffer, offset, self->scratch, 0, bytes));
        return ferry_gl_buffer_read(self->gl, self->scratch, bytes, self->arrived);
    }
    const ferry_memory piece = {(char *)slot->memory.data + offset};
    FERRY_TRY(ferry_memory_read(&piece, slot->ends, NULL, self->arrived, bytes));
    return ferry_memory_finish(slot->ends);
}

static ferry_status send(checker *self, const ferry_ring *ring, ferry_slot *slot, uint32_t salt) {
    slot->length = slot->bytes;
    FERRY_TRY(ferry_ring_begin(ring, slot));
    FERRY_TRY(write_pattern(self, slot, salt));
    FERRY_TRY(ferry_take_step(ring->steps->submit, slot));
    return ferry_ring_show(ring, slot);
}

// Each read is finished when it returns, so the slot needs no retiring.
static ferry_status compare(checker *self, const ferry_slot *slot, uint32_t salt) {
    const size_t reach = self->first_round ? 1 : slot->bytes;
    for (size_t offset = 0; offset < reach; offset += PIECE_BYTES) {
        const size_t bytes = expect_piece(self, slot, offset, salt);
        FERRY_TRY(read_piece(self, slot, offset, bytes));
        FERRY_TRY(require_equal(self->expected, self->arrived, bytes, slot));
    }
    return FERRY_OK;
}

static ferry_status go_round(checker *self, ferry_ring *ring, bool first_round) {
    self->first_round = first_round;
    const uint32_t salt = new_salts();

    // All are sent before any is read, so that slots that share memory are caught too.
    for (int i = 0; i < ring->depth; i++)
        FERRY_TRY(send(self, ring, &ring->slots[i], salt + (uint32_t)i));
    for (int i = 0; i < ring->depth; i++)
        FERRY_TRY(compare(self, &ring->slots[i], salt + (uint32_t)i));
    return FERRY_OK;
}

static ferry_status check_buffers(checker *self, ferry_ring *ring) {
    self->gl = &ring->slots->ends->gl;
    FERRY_TRY(ferry_gl_buffer_create(self->gl, PIECE_BYTES,
                                     ring->slots->backward ? GL_STREAM_DRAW : GL_STREAM_READ,
                                     &self->scratch));
    // Twice, since a driver that kept a copy of what it first read would pass once.
    FERRY_TRY(go_round(self, ring, true));
    const void *address = ferry_memory_address(&ring->slots->memory);
    FERRY_TRY(go_round(self, ring, false));
    ring->moves = address != ferry_memory_address(&ring->slots->memory);
    return FERRY_OK;
}

static ferry_status check_ring(ferry_ring *ring) {
    checker *self = calloc(1, sizeof *self);
    if (!self)
        return FERRY_RAISE(FERRY_ERROR_MEMORY, "out of memory for the self-check");
    const ferry_status status = check_buffers(self, ring);
    self->gl->DeleteBuffers(1, &self->scratch);
    free(self);
    return status;
}

// ---- A ring that works in place. An image cannot be taken in pieces, so this takes frames whole -

typedef struct object_checker {
    const ferry_endpoint *endpoint;
    GLuint scratch;
    uint32_t *expected;
    void *arrived;
} object_checker;

// GL may alter a NaN or a denormal. These bytes make ordinary numbers in every format.
static void expect_frame(const object_checker *self) {
    const uint32_t salt = new_salts();
    for (size_t word = 0; 4 * word < self->endpoint->bytes; word++)
        self->expected[word] = (ferry_pattern_word(word, salt) & 0x3f3f3f3fU) + 0x20202020U;
}

static ferry_status cross_in_place(const object_checker *self, const ferry_ring *ring,
                                   ferry_slot *slot) {
    const ferry_endpoint *endpoint = self->endpoint;
    const size_t bytes = slot->length = slot->bytes;
    expect_frame(self);
    FERRY_TRY(ferry_ring_begin(ring, slot));
    if (slot->backward) {
        FERRY_TRY(ferry_gl_buffer_write(endpoint->gl, self->scratch, bytes, self->expected));
        FERRY_TRY(ferry_endpoint_write(endpoint, self->scratch, bytes));
    } else {
        FERRY_TRY(
            ferry_memory_write(&slot->memory, slot->ends, &endpoint->desc, self->expected, bytes));
    }
    FERRY_TRY(ferry_take_step(ring->steps->submit, slot));
    FERRY_TRY(ferry_ring_show(ring, slot));
    if (slot->backward) {
        FERRY_TRY(
            ferry_memory_read(&slot->memory, slot->ends, &endpoint->desc, self->arrived, bytes));
        FERRY_TRY(ferry_memory_finish(slot->ends));
        FERRY_TRY(ferry_ring_begin(ring, slot)); // gives the object back to GL
    } else {
        FERRY_TRY(ferry_endpoint_read(endpoint, self->scratch, bytes));
        FERRY_TRY(ferry_gl_buffer_read(endpoint->gl, self->scratch, bytes, self->arrived));
    }
    return require_equal(self->expected, self->arrived, bytes, slot);
}

// The first slot goes twice, for the reason above.
static ferry_status check_object(object_checker *self, ferry_ring *ring) {
    const size_t bytes = self->endpoint->bytes;
    self->expected = malloc(bytes + sizeof *self->expected);
    self->arrived = malloc(bytes);
    if (!self->expected || !self->arrived)
        return FERRY_RAISE(FERRY_ERROR_MEMORY, "out of memory for the self-check");
    FERRY_TRY(ferry_gl_buffer_create(self->endpoint->gl, bytes, GL_STREAM_READ, &self->scratch));
    FERRY_TRY(cross_in_place(self, ring, ring->slots));
    const void *address = ferry_memory_address(&ring->slots->memory);
    for (int i = 0; i < ring->depth; i++)
        FERRY_TRY(cross_in_place(self, ring, &ring->slots[i]));
    ring->moves = address != ferry_memory_address(&ring->slots->memory);
    return FERRY_OK;
}

static ferry_status check_in_place(ferry_ring *ring) {
    object_checker self = {ring->slots->endpoint};
    const ferry_status status = check_object(&self, ring);
    // A copy from `expected` may still be queued.
    if (status != FERRY_OK)
        ferry_ring_destroy(ring);
    self.endpoint->gl->DeleteBuffers(1, &self.scratch);
    free(self.expected);
    free(self.arrived);
    return status;
}

ferry_status ferry_ring_create_checked(ferry_ring *ring, const ferry_transport *transport,
                                       ferry_ends *ends, ferry_shape shape) {
    if (shape.bytes < transport->least_bytes)
        transport = transport->next;
    ferry_status status = ferry_ring_create(ring, transport, ends, shape);
    if (status == FERRY_OK)
        status = ring->in_place ? check_in_place(ring) : check_ring(ring);
    if (status != FERRY_OK)
        ferry_ring_destroy(ring);
    return status;
}
