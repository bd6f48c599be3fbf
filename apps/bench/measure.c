// A batch is timed from its first call until its last frame has been read, on the host's clock. So
// the time includes the kernel, the copy, every wait, and GL.
#include "bench/measure.h"

#include <math.h>

#include "base/samples.h"
#include "base/say.h"

enum {
    BATCHES = 9,
    WARM_UP_FRAMES = FERRY_MAX_DEPTH, // so that each slot has been used
    SHORTEST_BATCH = 2,
};

typedef struct batch {
    int frames;
    bool check_whole;
    double seconds_a_frame;
    bool intact;
} batch;

static ferry_status run_batch(const bench_carrier *carrier, bench_trip *trip, batch *self) {
    if (carrier->prepare)
        FERRY_TRY(carrier->prepare(trip));
    const double started = ferry_now();
    for (int frame = 0; frame < self->frames; frame++)
        FERRY_TRY(carrier->carry(trip));
    FERRY_TRY(carrier->finish(trip));
    self->seconds_a_frame = (ferry_now() - started) / self->frames;
    return carrier->check(trip, self->check_whole, &self->intact);
}

static ferry_status run_batches(const bench_carrier *carrier, bench_trip *trip, double seconds,
                                bench_cell *cell) {
    batch next = {WARM_UP_FRAMES};
    FERRY_TRY(run_batch(carrier, trip, &next));
    cell->verified = next.intact;
    ferry_samples times = {0};
    // Batches of small frames fill the log early, so there are more of them.
    const double deadline = ferry_now() + seconds * (BATCHES - 1) / BATCHES;
    for (int count = 1; !next.check_whole; count++) {
        const double frames = seconds / BATCHES / next.seconds_a_frame;
        const bool last = count >= BATCHES && ferry_now() >= deadline;
        next = (batch){(int)fmin(fmax(frames, SHORTEST_BATCH), BENCH_LONGEST_BATCH), last};
        FERRY_TRY(run_batch(carrier, trip, &next));
        cell->verified &= next.intact;
        ferry_samples_add(&times, 1e6 * next.seconds_a_frame);
    }
    cell->us = ferry_samples_median(&times);
    cell->delay = trip->delay;
    return FERRY_OK;
}

void bench_measure(const bench_carrier *carrier, ferry *link, size_t bytes, int depth,
                   double seconds, bench_cell *cell) {
    bench_trip trip = {link, bytes, depth};
    ferry_status status = carrier->create(&trip);
    if (status == FERRY_OK)
        status = run_batches(carrier, &trip, seconds, cell);
    if (status != FERRY_OK)
        FERRY_SET(cell->failure, "%s", ferry_last_error());
    cell->faulty = status != FERRY_OK && status != FERRY_ERROR_MEMORY;
    cell->staging = carrier == &bench_by_channel ? ferry_get_info(link)->staging : NULL;
    carrier->destroy(&trip);
}
