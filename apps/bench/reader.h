// GL's end of a timed frame: it reads the frame, and keeps evidence of what it read.
//
// A GPU copies the whole buffer, as drawing would read it. Software GL reads it in place, since its
// copy would time the CPU's memcpy. Either way two words of every frame go into a log, which is
// checked after the clock has stopped.
#pragma once

#include "display/gl.h"
#include "ferry/error.h"

enum {
    BENCH_LONGEST_BATCH = 4096
};

// Starts zeroed. Frame n holds the library's test pattern, with n as its salt.
typedef struct bench_reader {
    size_t bytes;
    GLuint sink; // 0 on software GL
    GLuint log;
    GLuint last_read;
    int count;
    uint32_t numbers[BENCH_LONGEST_BATCH]; // of the frames in the log
} bench_reader;

ferry_status bench_reader_create(bench_reader *reader, size_t bytes, bool in_place);
void bench_reader_destroy(const bench_reader *reader);

void bench_reader_take(bench_reader *reader, GLuint buffer, uint32_t number);

// Checks and empties the log. With `whole`, also checks every byte of the last frame.
ferry_status bench_reader_check(bench_reader *reader, bool whole, bool *intact);

bool bench_holds_frame(const void *memory, size_t bytes, uint32_t number);

ferry_status bench_check_gl(const char *doing);
GLuint bench_make_buffer(size_t bytes, GLenum usage);
