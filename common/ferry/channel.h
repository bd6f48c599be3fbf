// What a channel is inside. channel.c makes, resizes and frees it; frames.c runs it.
#pragma once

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
ferry_status ferry_channel_check_call(const char *call, const ferry_channel *channel,
                                      bool has_arguments, bool in_mid_frame);
