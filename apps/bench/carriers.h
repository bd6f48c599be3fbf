// The ways to move a frame that are timed: Ferry's channels, and two baselines.
#pragma once

#include "bench/reader.h"

// Frames of one size on their way by one carrier. Starts zeroed, but for the first three.
typedef struct bench_trip {
    ferry *ferry;
    size_t bytes;
    int depth;

    uint32_t sent; // and so the number of the next frame
    uint32_t read;
    int delay; // how many frames the reader was behind
    bench_reader reader;

    ferry_channel *channel;
    // The baselines' own.
    void *device;
    void *host;
    GLuint buffer;
} bench_trip;

typedef struct bench_carrier {
    ferry_status (*create)(bench_trip *trip);
    // Optional, and not timed: comes before each batch.
    ferry_status (*prepare)(bench_trip *trip);
    ferry_status (*carry)(bench_trip *trip);
    // Waits until every frame has arrived and has been read.
    ferry_status (*finish)(bench_trip *trip);
    // Not timed. With `whole`, it checks every byte of the last frame.
    ferry_status (*check)(bench_trip *trip, bool whole, bool *intact);
    // Follows `create`, even if that failed.
    void (*destroy)(bench_trip *trip);
} bench_carrier;

// The `check` of every carrier whose frames GL reads.
ferry_status bench_check_reader(bench_trip *trip, bool whole, bool *intact);

extern const bench_carrier bench_by_channel;

// These exist only in a CUDA build.
extern const bench_carrier bench_link_alone;
extern const bench_carrier bench_naive;
