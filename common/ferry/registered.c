#include "ferry/registered.h"

#include "ferry/gpu.h"

// Not WriteDiscard: that promises no reads, and one kernel may read what another just wrote.
static ferry_status register_buffer(ferry_registered *self, GLuint buffer) {
    FERRY_TRY_CUDA(cudaGraphicsGLRegisterBuffer, &self->resource, buffer,
                   cudaGraphicsRegisterFlagsNone);
    return FERRY_OK;
}

ferry_status ferry_registered_create(ferry_registered *self, ferry_slot *slot,
                                     cudaStream_t stream) {
    self->stream = stream;
    if (!slot->endpoint) {
        FERRY_TRY(ferry_gl_buffer_create(&slot->ends->gl, slot->bytes,
                                         slot->backward ? GL_DYNAMIC_COPY : GL_DYNAMIC_DRAW,
                                         &slot->buffer));
        return register_buffer(self, slot->buffer);
    }
    const ferry_channel_desc *desc = &slot->endpoint->desc;
    if (desc->format == FERRY_FORMAT_BUFFER)
        return register_buffer(self, desc->object);
    FERRY_TRY(ferry_endpoint_reserve_levels(slot->endpoint));
    FERRY_TRY_CUDA(cudaGraphicsGLRegisterImage, &self->resource, desc->object, desc->target,
                   desc->as_array ? cudaGraphicsRegisterFlagsSurfaceLoadStore
                                  : cudaGraphicsRegisterFlagsNone);
    return FERRY_OK;
}

// CUDA calls into GL to unregister, which is not safe without the object's context.
void ferry_registered_destroy(ferry_registered *self, const ferry_gl *gl) {
    if (!self->resource)
        return;
    FERRY_CUDA_QUIETLY(cudaStreamSynchronize, self->stream);
    if (gl->abandoned)
        return;
    if (self->side == FERRY_SIDE_CUDA)
        FERRY_CUDA_QUIETLY(cudaGraphicsUnmapResources, 1, &self->resource, self->stream);
    FERRY_CUDA_QUIETLY(cudaGraphicsUnregisterResource, self->resource);
}

ferry_status ferry_registered_find(const ferry_registered *self, const ferry_slot *slot,
                                   ferry_memory *memory) {
    const ferry_channel_desc *desc = slot->endpoint ? &slot->endpoint->desc : NULL;
    if (!desc || desc->format == FERRY_FORMAT_BUFFER) {
        FERRY_TRY_CUDA(cudaGraphicsResourceGetMappedPointer, &memory->data, &(size_t){0},
                       self->resource);
        return FERRY_OK;
    }
    // This call gives only one layer or face at a time, but it alone takes a renderbuffer.
    if (desc->levels == 1 && (desc->layers == 0 || desc->target == GL_TEXTURE_3D)) {
        FERRY_TRY_CUDA(cudaGraphicsSubResourceGetMappedArray, memory->arrays, self->resource, 0, 0);
        return FERRY_OK;
    }
    FERRY_TRY_CUDA(cudaGraphicsResourceGetMappedMipmappedArray, &memory->mipmaps, self->resource);
    FERRY_TRY(ferry_arrays_list_levels(memory, desc->levels));
    if (desc->levels == 1)
        memory->mipmaps = NULL;
    return FERRY_OK;
}

// ---- Switching ----------------------------------------------------------------------------------

void ferry_registered_ask(ferry_registered *self, ferry_slot *slot, ferry_side side,
                          ferry_step *copy) {
    if (self->side == side && !copy)
        return;
    self->wanted = side;
    self->copy = copy;
    self->slot = slot;
    self->next = slot->ends->asked;
    slot->ends->asked = self;
}

static bool moves_to(const ferry_registered *self, ferry_side side) {
    return self->side != side && (self->wanted == side || (self->copy && side == FERRY_SIDE_CUDA));
}

// Moves as many as one call takes, and gives their count.
static ferry_status move_some(ferry_registered *asked, ferry_side side, int *count) {
    enum {
        MOST = 64
    };
    ferry_registered *moved[MOST];
    cudaGraphicsResource_t resources[MOST];
    *count = 0;
    for (ferry_registered *next = asked; next && *count < MOST; next = next->next) {
        if (moves_to(next, side)) {
            moved[*count] = next;
            resources[(*count)++] = next->resource;
        }
    }
    if (*count > 0 && side == FERRY_SIDE_CUDA) {
        FERRY_TRY_WAIT(cudaGraphicsMapResources, *count, resources, asked->stream);
    } else if (*count > 0) {
        FERRY_TRY_WAIT(cudaStreamSynchronize, asked->stream);
        FERRY_TRY_CUDA(cudaGraphicsUnmapResources, *count, resources, asked->stream);
    }
    for (int i = 0; i < *count; i++)
        moved[i]->side = side;
    return FERRY_OK;
}

static ferry_status move(ferry_registered *asked, ferry_side side) {
    for (int count = 1; count > 0;)
        FERRY_TRY(move_some(asked, side, &count));
    return FERRY_OK;
}

ferry_status ferry_registered_switch(ferry_ends *ends) {
    ferry_registered *asked = ends->asked;
    ends->asked = NULL;
    FERRY_TRY(move(asked, FERRY_SIDE_CUDA));
    for (const ferry_registered *next = asked; next; next = next->next)
        FERRY_TRY(ferry_take_step(next->copy, next->slot));
    return move(asked, FERRY_SIDE_GL);
}
