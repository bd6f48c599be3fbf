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

GLuint bench_make_texture(ferry_extent size) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    return texture;
}

// ---- Reading and checking -----------------------------------------------------------------------

// One stamp is the last word, which arrives last. The other moves about from frame to frame.
static size_t stamp_place(const bench_run *run, uint32_t number, int stamp) {
    const uint64_t words = run->bytes / WORD;
    return stamp == 0 ? words - 1 : (words * ferry_pattern_word(0, number)) >> 32U;
}

ferry_extent bench_image_size(const bench_run *run) {
    const size_t pixels = run->bytes / WORD;
    size_t width = 1;
    while (width * width < pixels && pixels % (2 * width) == 0)
        width *= 2;
    return (ferry_extent){(int)width, (int)(pixels / width)};
}

// Not by glReadPixels, which makes NVIDIA's GL wait.
static void stamp_texture(const bench_run *run, GLuint texture, uint32_t number) {
    const size_t width = (size_t)bench_image_size(run).width;
    if (!GLEW_ARB_copy_image) {
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                               0);
        glBindTexture(GL_TEXTURE_2D, run->log);
    }
    for (int stamp = 0; stamp < STAMPS; stamp++) {
        const size_t place = stamp_place(run, number, stamp);
        const GLint x = (GLint)(place % width), y = (GLint)(place / width);
        if (GLEW_ARB_copy_image)
            glCopyImageSubData(texture, GL_TEXTURE_2D, 0, x, y, 0, run->log, GL_TEXTURE_2D, 0,
                               stamp, run->logged, 0, 1, 1, 1);
        else
            glCopyTexSubImage2D(GL_TEXTURE_2D, 0, stamp, run->logged, x, y, 1, 1);
    }
}

static void stamp_buffer(const bench_run *run, uint32_t number) {
    glBindBuffer(GL_COPY_READ_BUFFER, run->last_read);
    glBindBuffer(GL_COPY_WRITE_BUFFER, run->log);
    for (int stamp = 0; stamp < STAMPS; stamp++)
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                            (GLintptr)(run->last_offset + WORD * stamp_place(run, number, stamp)),
                            WORD * (GLintptr)(STAMPS * run->logged + stamp), WORD);
}

// The large copies all come first. A GPU gives them to another engine than the small ones, and each
// change of engine takes time.
void bench_read(bench_run *run, const GLuint *objects, int count, uint32_t first) {
    for (int i = 0; run->sink && i < count; i++) {
        glBindBuffer(GL_COPY_READ_BUFFER, objects[i]);
        glBindBuffer(GL_COPY_WRITE_BUFFER, run->sink);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, i * (GLintptr)run->bytes,
                            (GLsizeiptr)run->bytes);
    }
    for (int i = 0; i < count; i++, first++) {
        run->last_read = run->sink ? run->sink : objects[i];
        run->last_offset = run->sink ? (size_t)i * run->bytes : 0;
        if (run->load.image)
            stamp_texture(run, objects[i], first);
        else
            stamp_buffer(run, first);
        run->numbers[run->logged++] = first;
    }
}

static bool holds_pattern(const uint32_t *words, size_t count, uint32_t number) {
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= words[i] ^ ferry_pattern_word(i, number);
    return differences == 0;
}

// A buffer's bytes from `offset` on, or all of a texture's.
static void fetch(const bench_run *run, GLuint object, size_t offset, size_t bytes, void *to) {
    if (run->load.image) {
        glBindTexture(GL_TEXTURE_2D, object);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, to);
    } else {
        glBindBuffer(GL_COPY_READ_BUFFER, object);
        glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, to);
    }
}

// Checks and empties the log. With `whole`, it also checks every byte of the last part.
static bool gl_read_right(bench_run *run, bool whole) {
    static uint32_t stamps[BENCH_LONGEST_BATCH][STAMPS];
    const size_t count = (size_t)run->logged;
    run->logged = 0;
    fetch(run, run->log, 0, count * sizeof *stamps, stamps);
    bool right = count > 0;
    for (size_t i = 0; i < count; i++)
        for (int stamp = 0; stamp < STAMPS; stamp++)
            right &= stamps[i][stamp] ==
                     ferry_pattern_word(stamp_place(run, run->numbers[i], stamp), run->numbers[i]);
    if (whole && right) {
        uint32_t *words = malloc(run->bytes);
        if (!words)
            return bench_fail(run, true, "the host is out of memory");
        fetch(run, run->last_read, run->last_offset, run->bytes, words);
        right = holds_pattern(words, run->bytes / WORD, run->numbers[count - 1]);
        free(words);
    }
    return bench_check_gl(run) && right;
}

// ---- Timing -------------------------------------------------------------------------------------

// Drawing keeps the thread busy, as a program's GL calls would. Gives how long it really took.
static double draw(const bench_run *run) {
    if (run->load.draw_ms == 0)
        return 0;
    const double started = ferry_now();
    double elapsed = 0;
    while (elapsed < run->load.draw_ms / 1e3)
        elapsed = ferry_now() - started;
    return elapsed;
}

// Gives the seconds that each frame took besides its drawing, and returns whether they all arrived
// right.
static bool time_batch(const bench_method *method, bench_run *run, int frames, bool check_whole,
                       double *each) {
    if (method->prepare && !method->prepare(run))
        return false;
    const double started = ferry_now();
    double drawing = 0;
    for (int frame = 0; frame < frames; frame++) {
        if (!method->send(run))
            return false;
        drawing += draw(run);
    }
    if (method->drain && !method->drain(run))
        return false;
    if (method->ends_in_gl)
        glFinish();
    *each = (ferry_now() - started - drawing) / frames;
    // Host memory that the CPU has cached slows the next copy, so most checks read only one word.
    return method->ends_in_gl
               ? gl_read_right(run, check_whole)
               : holds_pattern(run->host, check_whole ? run->bytes / WORD : 1, run->sent);
}

void bench_measure(const bench_method *method, bench_run *run, double seconds) {
    if (run->load.image) {
        glGenFramebuffers(1, &run->framebuffer);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, run->framebuffer);
        run->log = bench_make_texture((ferry_extent){STAMPS, BENCH_LONGEST_BATCH});
    } else if (method->ends_in_gl) {
        if (!ferry_get_info(run->ferry)->software_gl)
            run->sink = bench_make_buffer(run->bytes * (size_t)run->load.channels, GL_DYNAMIC_COPY);
        run->log = bench_make_buffer(STAMPS * sizeof run->numbers, GL_DYNAMIC_COPY);
    }
    double each = 0;
    bool right = bench_check_gl(run) && method->create(run) &&
                 time_batch(method, run, WARM_UP_FRAMES, false, &each);
    ferry_samples times = {0};
    // The log limits a batch's length, so small frames take more batches than BATCHES.
    const double deadline = ferry_now() + seconds * (BATCHES - 1) / BATCHES;
    const int longest = BENCH_LONGEST_BATCH / run->load.channels;
    for (int count = 1, last = false; !last && !run->cell->problem.reason; count++) {
        const double frames =
            fmax(seconds / BATCHES / (each + run->load.draw_ms / 1e3), SHORTEST_BATCH);
        last = count >= BATCHES && ferry_now() >= deadline;
        right &= time_batch(method, run, (int)fmin(frames, longest), last, &each);
        ferry_samples_add(&times, 1e6 * each);
    }
    method->destroy(run);
    (run->load.image ? glDeleteTextures : glDeleteBuffers)(2, (GLuint[]){run->sink, run->log});
    glDeleteFramebuffers(1, &run->framebuffer);
    run->cell->us = ferry_samples_median(&times);
    run->cell->verified = right && !run->cell->problem.reason;
}
