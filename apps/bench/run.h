// A run times one method of moving frames, at one size, and checks what arrives.
#pragma once

#include "base/extent.h"
#include "bench/results.h"
#include "display/gl.h"

enum {
    BENCH_LONGEST_BATCH = 4096
};

// Starts zeroed, but for the first four. A frame has a part for each channel.
// The parts are numbered through all the frames, and each holds the test pattern with that salt.
typedef struct bench_run {
    ferry *ferry;
    size_t bytes; // in a part
    bench_load load;
    bench_cell *cell; // takes the result

    // The sender's. The baselines have memory and a GL object of their own in place of a channel.
    uint32_t sent, read; // counts of frames; the baselines count parts
    ferry_channel *channels[BENCH_MOST_CHANNELS];
    void *device, *host;
    GLuint object;

    // The reader's: see bench_read.
    GLuint sink, log, framebuffer; // for textures, the log is a texture too
    GLuint last_read;
    size_t last_offset;
    int logged;
    uint32_t numbers[BENCH_LONGEST_BATCH]; // of the parts in the log
} bench_run;

// A function that returns false has called bench_fail.
typedef struct bench_method {
    bool ends_in_gl; // otherwise in `host`
    bool (*create)(bench_run *run);
    bool (*send)(bench_run *run);
    void (*destroy)(bench_run *run); // is called even if `create` failed or was not reached
    bool (*drain)(bench_run *run);   // optional: waits for the frames that are still on their way
    bool (*prepare)(bench_run *run); // optional, and not timed: comes before each batch
} bench_method;

// One of Ferry's channels, and two baselines. methods.c has them.
extern const bench_method bench_channel;
extern const bench_method bench_link, bench_naive; // only in a CUDA build

// Runs batches for about `seconds`, and fills the cell with their median or with the problem.
void bench_measure(const bench_method *method, bench_run *run, double seconds);

// Has GL read a frame: `count` objects, whose parts are numbered from `first`. A GPU copies whole
// buffers to the sink, as drawing would read them. Software GL reads them in place, since its copy
// would time the CPU's memcpy, and every route has already put a texture where drawing wants it.
// Two words of each part, the stamps, go into a log, which is checked after the clock has stopped.
void bench_read(bench_run *run, const GLuint *objects, int count, uint32_t first);

GLuint bench_make_texture(ferry_extent size);

// The nearest to a square that has the part's bytes.
ferry_extent bench_image_size(const bench_run *run);

// Keeps the run's first problem in its cell, and returns false.
bool bench_fail(const bench_run *run, bool out_of_memory, const char *why);
bool bench_check_gl(const bench_run *run);
GLuint bench_make_buffer(size_t bytes, GLenum usage);
