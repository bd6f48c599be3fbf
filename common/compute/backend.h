// The few calls in which the CPU and a GPU differ. Programs use device.h.
#pragma once

#include <ferry.h>

// A point in a device's queue of work.
typedef union compute_event {
    double seconds;
    struct CUevent_st *cuda;
} compute_event;

typedef struct compute_gpu {
    int multiprocessors;
    bool has_watchdog; // it drives a screen, so the driver kills a kernel that takes seconds
} compute_gpu;

typedef struct compute_backend {
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    bool (*finish)(ferry_stream stream);
    bool (*clear)(void *memory, size_t bytes, ferry_stream stream);
    bool (*copy)(void *to, const void *from, size_t bytes, ferry_stream stream);

    // An event starts zeroed, and may be recorded again and again.
    bool (*record)(compute_event *event, ferry_stream stream);
    bool (*elapsed_ms)(const compute_event *start, const compute_event *end, double *elapsed);

    // These are NULL on the CPU.
    void (*forget)(compute_event *event);
    bool (*select)(int ordinal);
    bool (*describe)(int ordinal, compute_gpu *gpu);
} compute_backend;

extern const compute_backend compute_backend_cpu;
extern const compute_backend compute_backend_cuda; // only in a CUDA build
