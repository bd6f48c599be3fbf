// The memory that a step fills: a slot of a Ferry channel or, where nothing is drawn, plain memory.
#pragma once

#include "compute/device.h"

typedef struct demo_frame {
    void *data;        // on the CPU it may be written, but not read
    size_t bytes;      // how many the frame carries
    const void *input; // what GL has drawn for this step, or NULL

    // The rest is the shell's.
    compute_device *device;
    ferry_channel *channel; // NULL for plain memory
    size_t room;
    void *plain;
} demo_frame;

// For a step whose frames vary in size. This may move `data`, and loses what is in it.
bool demo_frame_set_bytes(demo_frame *frame, size_t bytes);

// The shell calls these before and after the steps.
bool demo_frame_begin(demo_frame *frame);
bool demo_frame_submit(const demo_frame *frame);
