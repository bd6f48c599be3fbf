// A batch is timed from its first call until its last frame has been read, on the host's clock. So
// the time includes the kernel, the copy, every wait, and GL.
#include "bench/run.h"

#include <math.h>

#include "base/pattern.h"
#include "base/samples.h"
#include "base/say.h"

enum {
    BATCHES = 9,
    WARM_UP_FRAMES = FERRY_MAX_DEPTH, // so that each slot has been used
    SHORTEST_BATCH = 2,
    WORD = sizeof(uint32_t),
    STAMPS = 2,
};

bool bench_fail(const bench_run *run, bool out_of_memory, const char *why) {
    bench_problem *problem = &run->cell->problem;
    if (problem->reason)
        return false;
    problem->reason =
        out_of_memory ? "out-of-memory" : ferry_reason_name(FERRY_REASON_ROUTE_FAILED);
    FERRY_SET(problem->why, "%s", why);
    run->cell->failed = !out_of_memory;
    return false;
}

bool bench_check_gl(const bench_run *run) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return bench_fail(run, true, "GL ran out of memory");
    char why[FERRY_NAME_SIZE];
    FERRY_SET(why, "GL failed with error 0x%04x", error);
    return error == GL_NO_ERROR || bench_fail(run, false, why);
}

GLuint bench_make_buffer(size_t bytes, GLenum usage) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, usage);
    return buffer;
}

// ---- Reading and checking -----------------------------------------------------------------------

// One stamp is the last word, which arrives last. The other moves about from frame to frame.
static size_t stamp_place(const bench_run *run, uint32_t number, int stamp) {
    const uint64_t words = run->bytes / WORD;
    return stamp == 0 ? words - 1 : (words * ferry_pattern_word(0, number)) >> 32U;
}

static void copy(GLuint source, size_t from, GLuint target, size_t to, size_t bytes) {
    glBindBuffer(GL_COPY_READ_BUFFER, source);
    glBindBuffer(GL_COPY_WRITE_BUFFER, target);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from, (GLintptr)to,
                        (GLsizeiptr)bytes);
}

void bench_read(bench_run *run, GLuint buffer, uint32_t number) {
    if (run->sink)
        copy(buffer, 0, run->sink, 0, run->bytes);
    run->last_read = run->sink ? run->sink : buffer;
    for (int stamp = 0; stamp < STAMPS; stamp++)
        copy(run->last_read, WORD * stamp_place(run, number, stamp), run->log,
             WORD * (size_t)(STAMPS * run->logged + stamp), WORD);
    run->numbers[run->logged++] = number;
}

static bool holds_pattern(const uint32_t *words, size_t first, size_t count, uint32_t number) {
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= words[i] ^ ferry_pattern_word(first + i, number);
    return differences == 0;
}

// Checks and empties the log. With `whole`, it also checks every byte of the last frame.
static bool gl_read_right(bench_run *run, bool whole) {
    static uint32_t stamps[BENCH_LONGEST_BATCH][STAMPS], piece[1 << 18];
    const size_t count = (size_t)run->logged;
    run->logged = 0;
    glBindBuffer(GL_COPY_READ_BUFFER, run->log);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)(count * sizeof *stamps), stamps);
    bool right = count > 0;
    for (size_t i = 0; i < count; i++)
        for (int stamp = 0; stamp < STAMPS; stamp++)
            right &= stamps[i][stamp] ==
                     ferry_pattern_word(stamp_place(run, run->numbers[i], stamp), run->numbers[i]);

    glBindBuffer(GL_COPY_READ_BUFFER, run->last_read);
    for (size_t at = 0; whole && right && at < run->bytes; at += sizeof piece) {
        const size_t bytes = run->bytes - at < sizeof piece ? run->bytes - at : sizeof piece;
        glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)at, (GLsizeiptr)bytes, piece);
        right = holds_pattern(piece, at / WORD, bytes / WORD, run->numbers[count - 1]);
    }
    return bench_check_gl(run) && right;
}

// ---- Timing -------------------------------------------------------------------------------------

// Gives the seconds that each frame took, and returns whether they all arrived right.
static bool time_batch(const bench_method *method, bench_run *run, int frames, bool check_whole,
                       double *each) {
    if (method->prepare && !method->prepare(run))
        return false;
    const double started = ferry_now();
    for (int frame = 0; frame < frames; frame++)
        if (!method->send(run))
            return false;
    if (method->drain && !method->drain(run))
        return false;
    if (method->ends_in_gl)
        glFinish();
    *each = (ferry_now() - started) / frames;
    // Host memory that the CPU has cached slows the next copy, so most checks read only one word.
    return method->ends_in_gl
               ? gl_read_right(run, check_whole)
               : holds_pattern(run->host, 0, check_whole ? run->bytes / WORD : 1, run->sent);
}

void bench_measure(const bench_method *method, bench_run *run, double seconds) {
    if (method->ends_in_gl) {
        if (!ferry_get_info(run->ferry)->software_gl)
            run->sink = bench_make_buffer(run->bytes, GL_DYNAMIC_COPY);
        run->log = bench_make_buffer(STAMPS * sizeof run->numbers, GL_DYNAMIC_COPY);
    }
    double each = 0;
    bool right = bench_check_gl(run) && method->create(run) &&
                 time_batch(method, run, WARM_UP_FRAMES, false, &each);
    ferry_samples times = {0};
    // The log limits a batch's length, so small frames take more batches than BATCHES.
    const double deadline = ferry_now() + seconds * (BATCHES - 1) / BATCHES;
    for (int count = 1, last = false; !last && !run->cell->problem.reason; count++) {
        const double frames = fmax(seconds / BATCHES / each, SHORTEST_BATCH);
        last = count >= BATCHES && ferry_now() >= deadline;
        right &= time_batch(method, run, (int)fmin(frames, BENCH_LONGEST_BATCH), last, &each);
        ferry_samples_add(&times, 1e6 * each);
    }
    method->destroy(run);
    glDeleteBuffers(2, (GLuint[]){run->sink, run->log});
    run->cell->us = ferry_samples_median(&times);
    run->cell->verified = right && !run->cell->problem.reason;
}
