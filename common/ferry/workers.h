// Threads that copy memory, so that the drawing thread need not. One core cannot keep up with the
// link, so a copy is split into pieces, and each worker takes the next piece that is left.
//
// The workers call neither CUDA nor GL.
#pragma once

#include <ferry.h>

typedef struct ferry_workers ferry_workers;

// Set the first four, and change them only when the copy is finished.
typedef struct ferry_copy {
    ferry_workers *workers;
    void *to;
    const void *from;
    size_t bytes;

    // Under the workers' lock.
    bool queued; // the workers help with it
    size_t untaken;
    size_t unfinished;
    struct ferry_copy *next;
} ferry_copy;

ferry_status ferry_workers_start(ferry_workers **started);
// Every copy must be finished. Accepts NULL.
void ferry_workers_stop(ferry_workers *self);

// Each takes a ferry_copy, in the form that a CUDA stream can call. Whoever waits for a copy to
// finish lends a hand. One that was never started is finished.
void ferry_copy_start(void *copy);
void ferry_copy_finish(void *copy);
