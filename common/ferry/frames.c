// A channel's frames: which slot is filled, which is shown, and the order of calls. The same on
// every route, and in both directions.
#include "ferry/channel.h"
#include "ferry/image.h"

static ferry_slot *slot_of(ferry_channel *channel, uint64_t frame) {
    return &channel->ring.slots[frame % (uint64_t)channel->ring.depth];
}

ferry_status ferry_channel_check_call(const char *call, const ferry_channel *channel,
                                      bool has_arguments, bool in_mid_frame) {
    if (!channel || !has_arguments)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT, "%s was given NULL", call);
    FERRY_TRY(ferry_gl_check_context(&channel->owner->link.gl, call));
    if (channel->failure != FERRY_OK)
        return FERRY_FAIL(channel->failure,
                          "%s: an earlier call on this channel failed; destroy the channel", call);
    if (channel->filling != in_mid_frame)
        return FERRY_FAIL(FERRY_ERROR_STATE, "%s: call ferry_channel_%s first", call,
                          in_mid_frame ? "begin" : "submit");
    return FERRY_OK;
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

// ---- Writing ------------------------------------------------------------------------------------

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
    const ferry_gl *gl = &channel->owner->link.gl;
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
    FERRY_TRY(ferry_channel_check_call(__func__, channel, frame != NULL, false));
    channel->failure = begin(channel);
    *frame = channel->failure == FERRY_OK ? &channel->frame : NULL;
    return channel->failure;
}

ferry_status ferry_channel_submit(ferry_channel *channel) {
    FERRY_TRY(ferry_channel_check_call(__func__, channel, true, true));
    channel->failure = submit(channel, channel->bytes);
    return channel->failure;
}

ferry_status ferry_channel_submit_bytes(ferry_channel *channel, size_t bytes) {
    FERRY_TRY(ferry_channel_check_call(__func__, channel, true, true));
    if (channel->texture)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT,
                          "%s: an image travels whole; call ferry_channel_submit", __func__);
    if (bytes > channel->bytes)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT,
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
        return ferry_image_update(&channel->owner->link.gl, &channel->desc, channel->texture,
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
    FERRY_TRY(ferry_channel_check_call(call, channel, view != NULL, false));
    if (channel->submitted == channel->oldest)
        return FERRY_FAIL(FERRY_ERROR_STATE, "%s: there is nothing to show%s; submit a frame first",
                          call, channel->oldest > 0 ? " since the resize" : "");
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
