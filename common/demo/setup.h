// What a solver and a renderer are made from.
#pragma once

#include "base/extent.h"

// How much work a frame may take. In the order of --quality's choices.
typedef enum demo_quality {
    DEMO_QUALITY_LOW,    // for the CPU's drawing
    DEMO_QUALITY_MEDIUM, // for the CPU's steps, or a weak GPU
    DEMO_QUALITY_HIGH,
    DEMO_QUALITIES,
} demo_quality;

// It lasts only for the call that it is given to.
typedef struct demo_setup {
    const void *settings; // the struct that the demo's parameter table describes
    ferry_extent picture; // the size that is drawn at
    demo_quality quality;
    uint32_t seed;
} demo_setup;
