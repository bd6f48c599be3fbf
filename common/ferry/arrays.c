// CUDA arrays, which are a GPU's own layout for images, and what texture and surface objects need.
#include "ferry/cuda.h"
#include "ferry/gpu.h"

static struct cudaChannelFormatDesc format_of(const ferry_pixel *pixel) {
    enum cudaChannelFormatKind kind = cudaChannelFormatKindUnsigned;
    if (pixel->type == GL_FLOAT || pixel->type == GL_HALF_FLOAT)
        kind = cudaChannelFormatKindFloat;
    else if (pixel->type == GL_BYTE || pixel->type == GL_SHORT || pixel->type == GL_INT)
        kind = cudaChannelFormatKindSigned;
    const int second = pixel->channels >= 2 ? pixel->bits : 0;
    const int rest = pixel->channels == 4 ? pixel->bits : 0;
    return (struct cudaChannelFormatDesc){pixel->bits, second, rest, rest, kind};
}

ferry_status ferry_arrays_list_levels(ferry_memory *self, int levels) {
    for (int level = 0; level < levels; level++)
        FERRY_TRY_CUDA(cudaGetMipmappedArrayLevel, &self->arrays[level], self->mipmaps,
                       (unsigned)level);
    return FERRY_OK;
}

ferry_status ferry_arrays_create(ferry_memory *self, const ferry_channel_desc *image) {
    const struct cudaChannelFormatDesc format = format_of(ferry_pixel_of(image->format));
    const struct cudaExtent extent = {(size_t)image->width, (size_t)image->height,
                                      (size_t)image->layers};
    const unsigned flags = cudaArraySurfaceLoadStore |
                           (image->target == GL_TEXTURE_2D_ARRAY ? cudaArrayLayered : 0U) |
                           (image->target == GL_TEXTURE_CUBE_MAP ? cudaArrayCubemap : 0U);
    if (image->levels == 1) {
        FERRY_TRY_CUDA(cudaMalloc3DArray, self->arrays, &format, extent, flags);
        return FERRY_OK;
    }
    FERRY_TRY_CUDA(cudaMallocMipmappedArray, &self->mipmaps, &format, extent,
                   (unsigned)image->levels, flags);
    return ferry_arrays_list_levels(self, image->levels);
}

ferry_status ferry_arrays_copy(const ferry_memory *self, const ferry_channel_desc *image,
                               const void *frame, bool to_arrays, ferry_stream stream) {
    for (int i = 0; i < image->levels; i++) {
        const ferry_level level = ferry_level_of(image, i);
        // CUDA has one type for a pitched source and a pitched target, and it is not const.
        const struct cudaPitchedPtr rows = {
            (void *)((uintptr_t)frame + level.offset), // NOLINT(performance-no-int-to-ptr)
            level.row_bytes, (size_t)level.width, (size_t)level.height};
        struct cudaMemcpy3DParms copy = {
            .extent = {(size_t)level.width, (size_t)level.height, (size_t)level.slices},
            .kind = cudaMemcpyDefault};
        *(to_arrays ? &copy.dstArray : &copy.srcArray) = self->arrays[i];
        *(to_arrays ? &copy.srcPtr : &copy.dstPtr) = rows;
        FERRY_TRY_COPY(cudaMemcpy3DAsync, &copy, stream);
    }
    return FERRY_OK;
}
