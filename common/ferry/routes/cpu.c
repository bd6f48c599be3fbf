// cpu: no CUDA at all. The program writes, or reads, the mapped GL buffer itself.
#include "ferry/trace.h"
#include "ferry/transport.h"

static ferry_status create(ferry_slot *slot) {
    return ferry_gl_buffer_create(&slot->ends->gl, slot->bytes,
                                  slot->backward ? GL_STREAM_READ : GL_STREAM_DRAW, &slot->buffer);
}

static ferry_status map(ferry_slot *slot, GLbitfield access) {
    return FERRY_TRACED(FERRY_TRACE_WAIT,
                        ferry_gl_buffer_map(&slot->ends->gl, slot->buffer, slot->bytes, access,
                                            &slot->memory.data));
}

// INVALIDATE lets GL hand out fresh memory rather than wait for the last frame to be drawn.
static ferry_status map_to_write(ferry_slot *slot) {
    return map(slot, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
}

static ferry_status map_to_read(ferry_slot *slot) {
    return map(slot, GL_MAP_READ_BIT);
}

static ferry_status unmap(ferry_slot *slot) {
    if (!slot->memory.data)
        return FERRY_OK;
    slot->memory.data = NULL;
    return ferry_gl_buffer_unmap(&slot->ends->gl, slot->buffer);
}

const ferry_transport ferry_transport_cpu = {
    .create = create,
    .forward = {.begin = map_to_write, .submit = unmap},
    .backward = {.begin = unmap, .show = map_to_read},
};
