// The reader only queues a copy of each view into a log, and the log is checked much later. Reading
// a view at once would wait for it, and so hide a wait that the library had left out.
#include "library/stress.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/pattern.h"
#include "base/say.h"
#include "support/images.h"
#include "support/random.h"

enum {
    MIB = 1 << 20,
    LARGEST = 3 * MIB + 1,
    LOG_BYTES = 16 * MIB,
    LOG_ENTRIES = 256,
    MEMORY_SLACK = 32 * MIB,              // drivers keep pools
    DEVICE_POOL_SLACK = 4 * MEMORY_SLACK, // GL's pool swings by tens of MiB as the sizes vary
};

typedef struct entry {
    uint32_t salt;
    size_t offset;
    size_t bytes;
} entry;

typedef struct stress {
    ferry *link;
    long frames; // sent, over all channels: each has its count as its salt
    long checked;
    long resizes;

    ferry_channel *channel;
    bool backward;
    bool viewed;               // since the last submit
    const test_format *format; // NULL for buffers
    size_t bytes;
    uint64_t submitted, oldest, due; // this channel's
    size_t lengths[2];               // of its last two frames, by their parity

    GLuint gl_log;
    char *host_log;
    void *expected;
    entry entries[LOG_ENTRIES];
    int entry_count;
    size_t log_used;
} stress;

// ---- The log ------------------------------------------------------------------------------------

static void check_log(stress *self) {
    if (self->backward) {
        assert_ok(await_reads(self->link));
    } else {
        glBindBuffer(GL_COPY_READ_BUFFER, self->gl_log);
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)self->log_used, self->host_log);
    }
    for (const entry *next = self->entries; next < self->entries + self->entry_count; next++) {
        ferry_pattern_fill(self->expected, next->bytes, 0, next->salt);
        if (memcmp(self->expected, self->host_log + next->offset, next->bytes) != 0)
            fail_msg("frame %u is wrong: %zu bytes, depth %d, %s", next->salt, next->bytes,
                     ferry_channel_depth(self->channel), self->backward ? "backward" : "forward");
    }
    self->checked += self->entry_count;
    self->entry_count = 0;
    self->log_used = 0;
}

static void log_view(stress *self, const ferry_view *view) {
    const uint32_t salt = (uint32_t)((uint64_t)self->frames - self->submitted + view->frame);
    self->entries[self->entry_count++] = (entry){salt, self->log_used, view->bytes};
    if (self->backward) {
        assert_ok(queue_read(view, self->host_log + self->log_used));
    } else if (view->texture) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, self->gl_log);
        object_read(ferry_channel_get_desc(self->channel),
                    (void *)self->log_used); // NOLINT(performance-no-int-to-ptr)
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    } else {
        glBindBuffer(GL_COPY_READ_BUFFER, view->buffer);
        glBindBuffer(GL_COPY_WRITE_BUFFER, self->gl_log);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, (GLintptr)self->log_used,
                            (GLsizeiptr)view->bytes);
    }
    self->log_used += view->bytes;
    if (self->entry_count == LOG_ENTRIES || self->log_used + LARGEST > LOG_BYTES)
        check_log(self);
}

// ---- Frames -------------------------------------------------------------------------------------

static void send(stress *self) {
    const size_t length =
        self->format || random_below(4) ? self->bytes : (size_t)random_below((int)self->bytes + 1);
    assert_ok(fill_frame(self->channel, (uint32_t)self->frames++));
    assert_ok(self->format ? ferry_channel_submit(self->channel)
                           : ferry_channel_submit_bytes(self->channel, length));
    self->lengths[self->submitted++ % 2] = length;
    self->viewed = false;
}

static void receive(stress *self, bool drain) {
    const uint64_t newest = self->submitted - 1;
    if (drain || ferry_channel_depth(self->channel) == 1 || newest == self->oldest || self->viewed)
        self->due = newest;
    else if (self->due < newest)
        self->due = newest - 1;
    self->viewed = true;
    const ferry_view *view = NULL;
    assert_ok((drain ? ferry_channel_drain : ferry_channel_view)(self->channel, &view));
    assert_int_equal(view->frame, self->due);
    assert_int_equal(view->bytes, self->lengths[self->due % 2]);
    log_view(self, view);
}

static size_t random_size(void) {
    static const size_t notable[] = {1,       MIB - 1, MIB,     MIB,    MIB + 1,
                                     2 * MIB, 3 * MIB, 3 * MIB, LARGEST};
    if (random_below(6) == 0)
        return notable[random_below(COUNT(notable))];
    return 1 + (size_t)random_below(1 << (4 + random_below(14)));
}

// Large frames are fewer, since every byte of each is checked.
static void run_at_one_size(stress *self, long total) {
    self->oldest = self->submitted;
    for (int left = 1 + random_below(self->bytes < MIB / 2 ? 600 : 40);
         left > 0 && self->frames < total; left--) {
        send(self);
        const int whim = random_below(32);
        if (whim > 0)
            receive(self, whim == 1);
        if (whim == 2)
            receive(self, random_below(2));
    }
}

// Of about a random size, in the channel's format.
static ferry_channel_desc random_shape(const stress *self) {
    const size_t bytes = random_size();
    if (!self->format)
        return (ferry_channel_desc){bytes};
    const int pixels = (int)((bytes + self->format->bytes - 1) / self->format->bytes);
    const int width = pixels / 4096 + 1 + random_below(pixels < 1000 ? pixels : 1000);
    return (ferry_channel_desc){0, self->format->format, width,
                                pixels > width ? (pixels - 1) / width : 1};
}

static void run_one_channel(stress *self, long total) {
    self->backward = random_below(2);
    self->format = random_below(2) ? &test_formats[random_below(TEST_FORMATS)] : NULL;
    self->submitted = self->due = 0;
    ferry_channel_desc desc = random_shape(self);
    desc.depth = 1 + random_below(random_below(2) ? 3 : FERRY_MAX_DEPTH);
    desc.backward = self->backward;
    desc.persistent = random_below(8) == 0;
    desc.write_only = !desc.persistent && !desc.backward && random_below(2);
    self->bytes = ferry_channel_bytes(&desc);
    assert_ok(ferry_channel_create(self->link, &desc, &self->channel));
    run_at_one_size(self, total);
    while (!desc.persistent && random_below(3) > 0) {
        const ferry_channel_desc next = random_shape(self);
        if (ferry_channel_bytes(&next) == self->bytes)
            continue;
        self->bytes = ferry_channel_bytes(&next);
        self->resizes++;
        assert_ok(self->format ? ferry_channel_resize_image(self->channel, next.width, next.height)
                               : ferry_channel_resize(self->channel, next.bytes));
        run_at_one_size(self, total);
    }
    check_log(self);
    ferry_channel_destroy(self->channel);
}

// ---- What is in use -----------------------------------------------------------------------------

typedef struct usage {
    double host_bytes;
    double device_bytes;
    int descriptors;
} usage;

static usage measure_usage(const stress *self) {
    glFinish();
    malloc_trim(0);
    char sizes[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(sizes, sizeof sizes, file));
    fclose(file);
    usage used = {strtod(strchr(sizes, ' '), NULL) * (double)sysconf(_SC_PAGESIZE),
                  .descriptors = count_descriptors()};
#if FERRY_WITH_CUDA
    size_t free_bytes = 0, total_bytes = 0;
    if (ferry_get_info(self->link)->on_device)
        assert_int_equal(cudaMemGetInfo(&free_bytes, &total_bytes), cudaSuccess);
    used.device_bytes = (double)(total_bytes - free_bytes);
#else
    (void)self;
#endif
    return used;
}

static void run_until(stress *self, long total) {
    while (self->frames < total)
        run_one_channel(self, total);
}

// Channels of one size reuse the drivers' pools, so here a leaked slot stands well clear of them.
static void make_many_channels(stress *self) {
    usage before = {0};
    for (int i = 0; i < 110; i++) {
        if (i == 10)
            before = measure_usage(self);
        ferry_channel *channel = NULL;
        const ferry_channel_desc desc = {.bytes = 2 << 20, .depth = 1, .backward = i % 2};
        assert_ok(ferry_channel_create(self->link, &desc, &channel));
        ferry_channel_destroy(channel);
    }
    assert_true(measure_usage(self).device_bytes - before.device_bytes < MEMORY_SLACK);
}

static void run_and_compare_usage(stress *self, long frames) {
    enum {
        PARTS = 8
    };
    const double started = ferry_now();
    usage after[PARTS];
    for (int part = 0; part < PARTS; part++) {
        run_until(self, frames * (part + 1) / PARTS);
        after[part] = measure_usage(self);
    }
    const ferry_info *info = ferry_get_info(self->link);
    print_message("%s %s: %ld frames, %ld views checked, %ld resizes, %.0f s\n  host/device MiB:",
                  info->route, info->staging ? info->staging : "", self->frames, self->checked,
                  self->resizes, ferry_now() - started);
    for (int part = 0; part < PARTS; part++)
        print_message(" %.0f/%.0f", after[part].host_bytes / MIB, after[part].device_bytes / MIB);
    print_message("\n");

    const usage early = after[PARTS / 4 - 1], late = after[PARTS - 1];
    assert_true(self->checked > frames * 9 / 10);
    assert_int_equal(late.descriptors, early.descriptors);
    assert_true(late.device_bytes - early.device_bytes < DEVICE_POOL_SLACK);
#if !SANITIZED // AddressSanitizer holds on to freed memory, and finds leaks by itself
    assert_true(late.host_bytes - early.host_bytes < MEMORY_SLACK);
#endif
}

void stress_route(const char *route, long frames) {
    stress self = {.expected = test_calloc(1, LARGEST)};
    const ferry_desc desc = {
        .get_proc_address = context_get_proc_address, .route = route, .accept_cpu = true};
    assert_ok(ferry_open(&desc, &self.link));
    self.host_log = allocate_for_reads(self.link, LOG_BYTES);
    memset(self.host_log, 0, LOG_BYTES);
    glGenBuffers(1, &self.gl_log);
    glBindBuffer(GL_COPY_WRITE_BUFFER, self.gl_log);
    glBufferData(GL_COPY_WRITE_BUFFER, LOG_BYTES, self.host_log, GL_STREAM_READ);

    const char *staging = ferry_get_info(self.link)->staging;
    run_and_compare_usage(&self, frames);
    make_many_channels(&self);
    assert_ptr_equal(ferry_get_info(self.link)->staging, staging);

    assert_string_equal(ferry_get_info(self.link)->route, route);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glDeleteBuffers(1, &self.gl_log);
    free_for_reads(self.link, self.host_log);
    ferry_close(self.link);
    test_free(self.expected);
}
