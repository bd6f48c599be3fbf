// What the shell needs from the CPU or the GPU that a solver runs on: memory, and a clock.
#pragma once

#include <ferry.h>

// A point in a processor's queue of work.
typedef union demo_mark {
    double seconds;
    struct CUevent_st *event;
} demo_mark;

typedef struct demo_processor {
    // Steps to time as one when nothing is drawn. Marks cost a GPU about as much as a short step.
    int batch_steps;

    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);                                  // accepts NULL
    bool (*finish)(ferry_stream stream);                            // waits for its work
    bool (*clear)(void *memory, size_t bytes, ferry_stream stream); // to zeros, in its turn
    // To or from the host, after the stream's work. It has finished when this returns.
    bool (*copy)(void *to, const void *from, size_t bytes, ferry_stream stream);

    bool (*mark_create)(demo_mark *mark);
    bool (*mark_set)(demo_mark *mark, ferry_stream stream);
    // Waits for the processor to reach `end`.
    bool (*mark_elapsed_ms)(const demo_mark *start, const demo_mark *end, double *elapsed);
    void (*mark_destroy)(demo_mark *mark); // accepts a zeroed mark
} demo_processor;

extern const demo_processor demo_processor_cpu;
extern const demo_processor demo_processor_cuda;

#if FERRY_WITH_CUDA
#define DEMO_IF_CUDA(pointer) (pointer)
#else
#define DEMO_IF_CUDA(pointer) NULL
#endif

// Only a GPU has a stream.
static inline const demo_processor *demo_processor_of(ferry_stream stream) {
    const demo_processor *cuda = DEMO_IF_CUDA(&demo_processor_cuda);
    return stream && cuda ? cuda : &demo_processor_cpu;
}
