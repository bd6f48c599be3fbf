// A channel: which slot is filled, which is shown, and the order of calls. This is the same on
// every route, and in both directions.
#include <stdlib.h>

#include "ferry/image.h"
#include "ferry/instance.h"
#include "ferry/trace.h"

struct ferry_channel {
    ferry *owner;
    ferry_channel *next;
    ferry_channel_desc desc;
    size_t bytes;
    ferry_ring ring;
    GLuint texture; // an image channel's

    uint64_t submitted; // frames so far; frame n lives in slot n % depth
    uint64_t oldest;    // the first frame of this ring: a resize drops those before it
    uint64_t shown;     // one more than the frame in `view`; 0 before the first
    uint64_t viewed;    // how many had been submitted at the last view
    ferry_slot *lent;   // the slot that may have been read since it was last retired
    bool filling;       // between begin and submit
    ferry_status failure;
    ferry_trace_range computing; // the program's kernels are being queued

    ferry_frame frame;
    ferry_view view;
};

// Whether `call` may go ahead: its arguments are there, the context is Ferry's, and the channel is
// whole and in that state.
static ferry_status check_call(const char *call, const ferry_channel *channel, bool has_arguments,
                               bool in_mid_frame) {
    if (!channel || !has_arguments)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT, "%s was given NULL", call);
    FERRY_TRY(ferry_gl_check_context(&channel->owner->ends.gl, call));
    if (channel->failure != FERRY_OK)
        return FERRY_RAISE(channel->failure,
                           "%s: an earlier call on this channel failed; destroy the channel", call);
    if (channel->filling != in_mid_frame)
        return FERRY_RAISE(FERRY_ERROR_STATE, "%s: call ferry_channel_%s first", call,
                           in_mid_frame ? "begin" : "submit");
    return FERRY_OK;
}

// ---- Making and freeing -------------------------------------------------------------------------

static ferry_status measure(const ferry_gl *gl, const ferry_channel_desc *desc, size_t *bytes) {
    if (desc->depth < 0 || desc->depth > FERRY_MAX_DEPTH)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT,
                           "a channel's depth is %d, but must be 1 to %d, or 0 for the default",
                           desc->depth, FERRY_MAX_DEPTH);
    if (desc->format != FERRY_FORMAT_BUFFER)
        return ferry_image_measure(gl, desc, bytes);
    if (desc->width != 0 || desc->height != 0 || desc->layers != 0)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT, "a channel with a width or height needs a format");
    if (desc->bytes == 0 || desc->bytes > PTRDIFF_MAX)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT, "a buffer channel holds 1 to %td bytes, not %zu",
                           PTRDIFF_MAX, desc->bytes);
    *bytes = desc->bytes;
    return FERRY_OK;
}

static ferry_status build(ferry_channel *channel) {
    ferry *owner = channel->owner;
    const ferry_gl *gl = &owner->ends.gl;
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
    channel->owner->ends.gl.DeleteTextures(1, &channel->texture);
    free(channel);
}

ferry_status ferry_channel_create(ferry *owner, const ferry_channel_desc *desc,
                                  ferry_channel **created) {
    if (created)
        *created = NULL;
    if (!owner || !desc || !created)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT, "ferry_channel_create was given NULL");
    if (owner->desc.dry_run)
        return FERRY_RAISE(FERRY_ERROR_STATE,
                           "a dry run has no channels; open Ferry without dry_run");
    if (!owner->transport)
        return FERRY_RAISE(FERRY_ERROR_STATE,
                           "a channel needs a GL context; give ferry_open a get_proc_address");
    FERRY_TRY(ferry_gl_check_context(&owner->ends.gl, "ferry_channel_create"));
    ferry_channel *channel = calloc(1, sizeof *channel);
    if (!channel)
        return FERRY_RAISE(FERRY_ERROR_MEMORY, "out of memory for a channel");
    *channel = (ferry_channel){.owner = owner, .desc = *desc};
    const ferry_status status = build(channel);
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
    ferry_channel **place = &channel->owner->channels;
    while (*place != channel)
        place = &(*place)->next;
    *place = channel->next;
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
    FERRY_TRY(measure(&owner->ends.gl, desc, &shape.bytes));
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
        channel->failure = ferry_image_resize(&owner->ends.gl, desc, channel->texture);
    return channel->failure;
}

ferry_status ferry_channel_resize(ferry_channel *channel, size_t bytes) {
    FERRY_TRY(check_call(__func__, channel, true, false));
    if (channel->texture)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT,
                           "%s: this channel carries images; call ferry_channel_resize_image",
                           __func__);
    ferry_channel_desc desc = channel->desc;
    desc.bytes = bytes;
    return resize(channel, &desc);
}

ferry_status ferry_channel_resize_image(ferry_channel *channel, int width, int height) {
    FERRY_TRY(check_call(__func__, channel, true, false));
    if (!channel->texture)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT,
                           "%s: this channel carries buffers; call ferry_channel_resize", __func__);
    ferry_channel_desc desc = channel->desc;
    desc.width = width;
    desc.height = height;
    return resize(channel, &desc);
}

// ---- Writing ------------------------------------------------------------------------------------

static ferry_slot *slot_of(ferry_channel *channel, uint64_t frame) {
    return &channel->ring.slots[frame % (uint64_t)channel->ring.depth];
}

static ferry_status enter(ferry_channel *channel) {
    ferry_trace_end(&channel->computing);
    return ferry_enter(channel->owner);
}

// A view lasts until the next call, so by now all the reading of it has been queued.
static ferry_status take_back_view(ferry_channel *channel) {
    ferry_slot *slot = channel->lent;
    channel->lent = NULL;
    return slot ? ferry_take_step(channel->ring.steps->retire, slot) : FERRY_OK;
}

static ferry_status begin(ferry_channel *channel) {
    FERRY_TRY(enter(channel));
    FERRY_TRY(take_back_view(channel));
    ferry_slot *slot = slot_of(channel, channel->submitted);
    FERRY_TRY(ferry_take_step(channel->ring.steps->begin, slot));

    ferry_frame *frame = &channel->frame;
    *frame = (ferry_frame){.bytes = channel->bytes};
    if (slot->backward) {
        frame->texture = channel->texture;
        frame->buffer = channel->texture ? 0 : slot->buffer;
    } else {
        frame->data = slot->data;
        frame->stream = channel->owner->info.stream;
        frame->on_device = channel->owner->info.on_device;
        channel->computing = ferry_trace_start(FERRY_TRACE_COMPUTE);
    }
    channel->filling = true;
    return FERRY_OK;
}

static ferry_status submit(ferry_channel *channel, size_t length) {
    FERRY_TRY(enter(channel));
    const ferry_gl *gl = &channel->owner->ends.gl;
    ferry_slot *slot = slot_of(channel, channel->submitted);
    slot->length = length;
    if (slot->backward && channel->texture)
        FERRY_TRY(ferry_image_read(gl, &channel->desc, channel->texture, slot->buffer));
    FERRY_TRY(ferry_take_step(channel->ring.steps->submit, slot));
    // GL may sit on its commands until they are waited for, which would undo a deep ring.
    if (slot->backward)
        gl->Flush();
    channel->frame.data = NULL;
    channel->filling = false;
    channel->submitted++;
    return FERRY_OK;
}

ferry_status ferry_channel_begin(ferry_channel *channel, const ferry_frame **frame) {
    FERRY_TRY(check_call(__func__, channel, frame != NULL, false));
    channel->failure = begin(channel);
    *frame = channel->failure == FERRY_OK ? &channel->frame : NULL;
    return channel->failure;
}

ferry_status ferry_channel_submit(ferry_channel *channel) {
    FERRY_TRY(check_call(__func__, channel, true, true));
    channel->failure = submit(channel, channel->bytes);
    return channel->failure;
}

ferry_status ferry_channel_submit_bytes(ferry_channel *channel, size_t bytes) {
    FERRY_TRY(check_call(__func__, channel, true, true));
    if (channel->texture)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT,
                           "%s: an image travels whole; call ferry_channel_submit", __func__);
    if (bytes > channel->bytes)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT,
                           "%s: %zu bytes do not fit a channel of %zu; resize it between frames",
                           __func__, bytes, channel->bytes);
    channel->failure = submit(channel, bytes);
    return channel->failure;
}

// ---- Reading ------------------------------------------------------------------------------------

static ferry_status show(ferry_channel *channel, uint64_t frame) {
    ferry_slot *slot = slot_of(channel, frame);
    FERRY_TRY(ferry_take_step(channel->ring.steps->show, slot));

    ferry_view *view = &channel->view;
    *view = (ferry_view){.bytes = slot->length, .frame = frame};
    channel->shown = frame + 1;
    if (slot->backward) {
        view->data = slot->data;
        view->stream = channel->owner->info.stream;
        view->on_device = channel->owner->info.on_device;
    } else if (channel->texture) {
        view->texture = channel->texture;
        return ferry_image_update(&channel->owner->ends.gl, &channel->desc, channel->texture,
                                  slot->buffer);
    } else {
        view->buffer = slot->buffer;
    }
    return FERRY_OK;
}

static ferry_status lend_view(ferry_channel *channel, bool drain) {
    FERRY_TRY(enter(channel));
    const uint64_t newest = channel->submitted - 1;
    // A program that has stopped submitting has nothing to overlap, so it catches up.
    const bool streaming = !drain && channel->viewed < channel->submitted;
    const bool one_behind = streaming && channel->ring.depth > 1 && newest > channel->oldest;
    const uint64_t due = one_behind ? newest - 1 : newest;
    channel->viewed = channel->submitted;
    if (due >= channel->shown) {
        FERRY_TRY(take_back_view(channel));
        FERRY_TRY(show(channel, due));
    }
    channel->lent = slot_of(channel, channel->view.frame);
    if (channel->desc.backward)
        channel->computing = ferry_trace_start(FERRY_TRACE_COMPUTE);
    return FERRY_OK;
}

static ferry_status view_call(const char *call, ferry_channel *channel, bool drain,
                              const ferry_view **view) {
    FERRY_TRY(check_call(call, channel, view != NULL, false));
    if (channel->submitted == channel->oldest)
        return FERRY_RAISE(FERRY_ERROR_STATE,
                           "%s: there is nothing to show%s; submit a frame first", call,
                           channel->oldest > 0 ? " since the resize" : "");
    channel->failure = lend_view(channel, drain);
    *view = channel->failure == FERRY_OK ? &channel->view : NULL;
    return channel->failure;
}

ferry_status ferry_channel_view(ferry_channel *channel, const ferry_view **view) {
    return view_call(__func__, channel, false, view);
}

ferry_status ferry_channel_drain(ferry_channel *channel, const ferry_view **view) {
    return view_call(__func__, channel, true, view);
}
