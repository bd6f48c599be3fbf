// Making, resizing and freeing channels.
#include "ferry/channel.h"

#include <stdlib.h>

#include "ferry/image.h"

static ferry_status measure(const ferry_gl *gl, const ferry_channel_desc *desc, size_t *bytes) {
    if (desc->depth < 0 || desc->depth > FERRY_MAX_DEPTH)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT,
                          "a channel's depth is %d, but must be 1 to %d, or 0 for the default",
                          desc->depth, FERRY_MAX_DEPTH);
    if (desc->format != FERRY_FORMAT_BUFFER)
        return ferry_image_measure(gl, desc, bytes);
    if (desc->width != 0 || desc->height != 0 || desc->layers != 0)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT, "a channel with a width or height needs a format");
    if (desc->bytes == 0 || desc->bytes > PTRDIFF_MAX)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT, "a buffer channel holds 1 to %td bytes, not %zu",
                          PTRDIFF_MAX, desc->bytes);
    *bytes = desc->bytes;
    return FERRY_OK;
}

static ferry_status build(ferry_channel *channel, const ferry_channel_desc *desc,
                          size_t desc_size) {
    ferry *owner = channel->owner;
    const ferry_gl *gl = &owner->link.gl;
    FERRY_TRY(ferry_copy_desc(&channel->desc, sizeof channel->desc, desc, desc_size));
    FERRY_TRY(ferry_enter(owner));
    FERRY_TRY(measure(gl, &channel->desc, &channel->bytes));
    if (channel->desc.format != FERRY_FORMAT_BUFFER)
        FERRY_TRY(ferry_image_create(gl, &channel->desc, &channel->texture));
    const int depth = channel->desc.depth ? channel->desc.depth : 1;
    const ferry_shape shape = {channel->bytes, depth, channel->desc.backward};
    return ferry_build_ring(owner, shape, &channel->ring);
}

static void release(ferry_channel *channel) {
    ferry_trace_end(&channel->computing);
    ferry_ring_destroy(&channel->ring);
    channel->owner->link.gl.DeleteTextures(1, &channel->texture);
    free(channel);
}

ferry_status ferry_channel_create_sized(ferry *owner, const ferry_channel_desc *desc,
                                        size_t desc_size, ferry_channel **created) {
    if (created)
        *created = NULL;
    if (!owner || !created)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT, "ferry_channel_create was given NULL");
    if (owner->desc.dry_run)
        return FERRY_FAIL(FERRY_ERROR_STATE,
                          "a dry run has no channels; open Ferry without dry_run");
    if (!owner->transport)
        return FERRY_FAIL(FERRY_ERROR_STATE,
                          "a channel needs a GL context; give ferry_open a get_proc_address");
    FERRY_TRY(ferry_gl_check_context(&owner->link.gl, "ferry_channel_create"));
    ferry_channel *channel = calloc(1, sizeof *channel);
    if (!channel)
        return FERRY_FAIL(FERRY_ERROR_MEMORY, "out of memory for a channel");
    channel->owner = owner;
    const ferry_status status = build(channel, desc, desc_size);
    if (status != FERRY_OK) {
        release(channel);
        return status;
    }
    channel->next = owner->channels;
    owner->channels = channel;
    *created = channel;
    return FERRY_OK;
}

void ferry_channel_destroy(ferry_channel *channel) {
    if (!channel || !ferry_may_free(channel->owner, __func__))
        return;
    ferry_channel **link = &channel->owner->channels;
    while (*link != channel)
        link = &(*link)->next;
    *link = channel->next;
    // Even if the GPU is lost, the GL objects and the host memory can still be freed.
    (void)ferry_enter(channel->owner);
    release(channel);
}

int ferry_channel_depth(const ferry_channel *channel) {
    return channel ? channel->ring.depth : 0;
}

// ---- Resizing -----------------------------------------------------------------------------------

// The old ring goes only when the new one is proven, so a failure loses nothing.
static ferry_status resize(ferry_channel *channel, const ferry_channel_desc *desc) {
    ferry *owner = channel->owner;
    ferry_shape shape = {.depth = channel->ring.depth, .backward = desc->backward};
    FERRY_TRY(ferry_enter(owner));
    FERRY_TRY(measure(&owner->link.gl, desc, &shape.bytes));
    if (shape.bytes == channel->bytes && desc->width == channel->desc.width)
        return FERRY_OK;
    ferry_ring ring;
    FERRY_TRY(ferry_build_ring(owner, shape, &ring));

    ferry_trace_end(&channel->computing);
    ferry_ring_destroy(&channel->ring);
    channel->ring = ring;
    channel->desc = *desc;
    channel->bytes = shape.bytes;
    channel->oldest = channel->submitted;
    channel->lent = NULL;
    if (channel->texture)
        channel->failure = ferry_image_resize(&owner->link.gl, desc, channel->texture);
    return channel->failure;
}

ferry_status ferry_channel_resize(ferry_channel *channel, size_t bytes) {
    FERRY_TRY(ferry_channel_check_call(__func__, channel, true, false));
    if (channel->texture)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT,
                          "%s: this channel carries images; call ferry_channel_resize_image",
                          __func__);
    ferry_channel_desc desc = channel->desc;
    desc.bytes = bytes;
    return resize(channel, &desc);
}

ferry_status ferry_channel_resize_image(ferry_channel *channel, int width, int height) {
    FERRY_TRY(ferry_channel_check_call(__func__, channel, true, false));
    if (!channel->texture)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT,
                          "%s: this channel carries buffers; call ferry_channel_resize", __func__);
    ferry_channel_desc desc = channel->desc;
    desc.width = width;
    desc.height = height;
    return resize(channel, &desc);
}
