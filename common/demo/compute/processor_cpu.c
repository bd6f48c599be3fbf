#include <stdlib.h>
#include <string.h>

#include "demo/compute/processor.h"
#include "demo/say.h"

static void *allocate(size_t bytes) {
    const size_t vector_alignment = 64;
    void *memory = NULL;
    if (posix_memalign(&memory, vector_alignment, bytes) == 0)
        return memory;
    demo_say("out of memory for %zu bytes; choose a smaller --size", bytes);
    return NULL;
}

static bool finish(ferry_stream stream) {
    (void)stream;
    return true;
}

static bool clear(void *memory, size_t bytes, ferry_stream stream) {
    (void)stream;
    memset(memory, 0, bytes);
    return true;
}

static bool copy(void *to, const void *from, size_t bytes, ferry_stream stream) {
    (void)stream;
    memcpy(to, from, bytes);
    return true;
}

static bool mark_create(demo_mark *mark) {
    mark->seconds = 0;
    return true;
}

static bool mark_set(demo_mark *mark, ferry_stream stream) {
    (void)stream;
    mark->seconds = demo_now();
    return true;
}

static bool mark_elapsed_ms(const demo_mark *start, const demo_mark *end, double *elapsed) {
    *elapsed = 1e3 * (end->seconds - start->seconds);
    return true;
}

static void mark_destroy(demo_mark *mark) {
    (void)mark;
}

const demo_processor demo_processor_cpu = {
    .batch_steps = 1,
    .allocate = allocate,
    .release = free,
    .finish = finish,
    .clear = clear,
    .copy = copy,
    .mark_create = mark_create,
    .mark_set = mark_set,
    .mark_elapsed_ms = mark_elapsed_ms,
    .mark_destroy = mark_destroy,
};
