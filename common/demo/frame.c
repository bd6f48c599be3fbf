#include "demo/frame.h"

#include "display/status.h"

bool demo_frame_begin(demo_frame *frame) {
    if (frame->channel) {
        const ferry_frame *slot = NULL;
        if (!ferry_succeeded(ferry_channel_begin(frame->channel, &slot)))
            return false;
        frame->data = slot->data;
        frame->room = slot->bytes;
    } else {
        if (!frame->plain)
            frame->plain = compute_allocate(frame->device, frame->room);
        frame->data = frame->plain;
    }
    frame->bytes = frame->room;
    return frame->data != NULL;
}

bool demo_frame_submit(const demo_frame *frame) {
    ferry_channel *channel = frame->channel;
    return !channel || ferry_succeeded(frame->bytes == frame->room
                                           ? ferry_channel_submit(channel)
                                           : ferry_channel_submit_bytes(channel, frame->bytes));
}

// A channel is resized between frames, so the one in hand is sent empty, and the resize drops it.
static bool grow(demo_frame *frame, size_t room) {
    frame->bytes = 0;
    if (!demo_frame_submit(frame) ||
        (frame->channel && !ferry_succeeded(ferry_channel_resize(frame->channel, room))))
        return false;
    compute_release(frame->device, frame->plain);
    frame->plain = NULL;
    frame->room = room;
    return demo_frame_begin(frame);
}

bool demo_frame_set_bytes(demo_frame *frame, size_t bytes) {
    // With some to spare, so that a mesh that grows steadily does not do this at every step.
    if (bytes > frame->room && !grow(frame, bytes + bytes / 2))
        return false;
    frame->bytes = bytes;
    return true;
}
