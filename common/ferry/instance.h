// What a `ferry` is inside. Shared by ferry.c, which opens it, and the channels, which use it.
#pragma once

#include "ferry/plan.h"
#include "ferry/ring.h"

struct ferry {
    ferry_desc desc; // its strings are the caller's, and are not read after ferry_open
    ferry_request request;
    ferry_machine machine;
    ferry_plan plan; // `why` and `reasons` follow what really happened
    ferry_link link;
    const ferry_transport *transport; // the best that has not failed; NULL with no GL context
    ferry_info info;
    ferry_channel *channels; // a list, so that ferry_close can free what is left
};

// For the calls that free, which give no status: logs why not, if the context is the wrong one.
bool ferry_may_free(const ferry *self, const char *call);

// Starts a public call: makes the compute GPU current, and sets aside the program's GL errors.
ferry_status ferry_enter(const ferry *self);

// Builds a ring on the best transport that works, and keeps to that transport from then on.
ferry_status ferry_build_ring(ferry *self, ferry_shape shape, ferry_ring *ring);
