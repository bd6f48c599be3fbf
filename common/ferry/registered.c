#include "ferry/registered.h"

ferry_status ferry_registered_create(ferry_registered *self, ferry_slot *slot,
                                     cudaStream_t stream) {
    self->stream = stream;
    FERRY_TRY(ferry_gl_buffer_create(&slot->ends->gl, slot->bytes,
                                     slot->backward ? GL_DYNAMIC_COPY : GL_DYNAMIC_DRAW,
                                     &slot->buffer));
    // Not WriteDiscard: that promises no reads, and one kernel may read what another just wrote.
    FERRY_TRY_CUDA(cudaGraphicsGLRegisterBuffer, &self->resource, slot->buffer,
                   cudaGraphicsRegisterFlagsNone);
    return FERRY_OK;
}

ferry_status ferry_registered_map(ferry_registered *self) {
    FERRY_TRY_WAIT(cudaGraphicsMapResources, 1, &self->resource, self->stream);
    self->mapped = true;
    size_t bytes = 0;
    FERRY_TRY_CUDA(cudaGraphicsResourceGetMappedPointer, &self->address, &bytes, self->resource);
    return FERRY_OK;
}

ferry_status ferry_registered_unmap(ferry_registered *self) {
    if (!self->mapped)
        return FERRY_OK;
    FERRY_TRY_WAIT(cudaStreamSynchronize, self->stream);
    FERRY_TRY_CUDA(cudaGraphicsUnmapResources, 1, &self->resource, self->stream);
    self->mapped = false;
    return FERRY_OK;
}

// CUDA calls into GL to unregister, which is not safe without the buffer's context.
void ferry_registered_destroy(ferry_registered *self, const ferry_gl *gl) {
    if (!self->resource)
        return;
    FERRY_CUDA_QUIETLY(cudaStreamSynchronize, self->stream);
    if (gl->abandoned)
        return;
    if (self->mapped)
        FERRY_CUDA_QUIETLY(cudaGraphicsUnmapResources, 1, &self->resource, self->stream);
    FERRY_CUDA_QUIETLY(cudaGraphicsUnregisterResource, self->resource);
}
