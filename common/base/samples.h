// Timing: a clock, and the median of any number of timings in fixed memory.
#pragma once

#include <stdint.h>

// Seconds on a clock that never jumps. A signal handler may read it.
double ferry_now(void);

enum {
    FERRY_SAMPLES_KEPT = 4096
};

// Starts zeroed. When it fills up it drops every other sample, so that those it keeps are spread
// evenly over the whole run.
typedef struct ferry_samples {
    double kept[FERRY_SAMPLES_KEPT];
    int count;
    int halvings;
    uint64_t seen;
} ferry_samples;

void ferry_samples_add(ferry_samples *samples, double value);

// NaN if there are none.
double ferry_samples_median(const ferry_samples *samples);
