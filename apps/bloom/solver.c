// The bloom's step: load what GL drew, transform, multiply, transform back, and store.
#include <stdlib.h>

#include "bloom.h"
#include "compute/each.h"
#include "compute/fft.h"
#include "lens.h"

DEMO_EACH(bloom_draw_pattern, bloom_job)
DEMO_EACH(bloom_load, bloom_job)
DEMO_EACH(bloom_multiply, bloom_job)
DEMO_EACH(bloom_store, bloom_job)

typedef struct bloom {
    const demo_processor *processor;
    const demo_fft *fft;
    bloom_settings settings;
    bloom_job job;
    void *forward;
    void *inverse;
} bloom;

// The next multiple of 16 for which this FFT is fast.
static int fast_size(const demo_fft *fft, int least) {
    for (int size = (least + 15) / 16 * 16;; size += 16) {
        int rest = size;
        for (int factor = 2; factor <= fft->largest_fast_factor; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return size;
    }
}

// Even beside a tiny picture, the pattern needs room for both its sides.
static int padded(const demo_fft *fft, int side, int reach) {
    return fast_size(fft, reach + (side > reach ? side : reach));
}

static bloom_job job_for(const demo_fft *fft, const bloom_settings *settings) {
    const ferry_extent size = settings->picture;
    const int reach = (int)settings->size / 2, width = padded(fft, size.width, reach);
    return (bloom_job){size.width,
                       size.height,
                       width,
                       padded(fft, size.height, reach),
                       demo_half_plane_pitch(width),
                       reach,
                       bloom_iris_of((int)settings->blades, settings->turn),
                       (float)settings->strength,
                       (int)lround((1 - settings->split) * size.width)};
}

static size_t spectra_bytes(const bloom_job *job) {
    return BLOOM_COLOURS * (size_t)job->padded_height * (size_t)job->pitch * sizeof(bloom_complex);
}

// The planes, two sets of spectra, and about as much again for the FFTs' work. The CPU pads most.
static size_t footprint(const void *settings) {
    const bloom_job job = job_for(&demo_fft_cpu, settings);
    return 5 * spectra_bytes(&job);
}

static void release_arrays(const bloom *self) {
    self->fft->destroy(self->forward);
    self->fft->destroy(self->inverse);
    self->processor->release(self->job.planes);
}

static bool allocate_arrays(bloom *self) {
    bloom_job *job = &self->job;
    const size_t bytes = spectra_bytes(job);
    char *block = self->processor->allocate(3 * bytes);
    if (!block)
        return false;
    job->planes = (float *)block;
    job->spectra = (bloom_complex *)(block + bytes);
    job->pattern = (bloom_complex *)(block + 2 * bytes);
    demo_fft_shape shape = {DEMO_FFT_TO_HALF_PLANES, job->padded_width, job->padded_height,
                            BLOOM_COLOURS, job->pitch};
    self->forward = self->fft->create(shape);
    shape.kind = DEMO_FFT_TO_REAL_PLANES;
    self->inverse = self->forward ? self->fft->create(shape) : NULL;
    return self->inverse != NULL;
}

static bool tune(void *solver, const void *settings, ferry_stream stream) {
    bloom *self = solver;
    bloom next = {self->processor, self->fft, *(const bloom_settings *)settings,
                  job_for(self->fft, settings)};
    bloom_job *job = &next.job;
    const bool fits = job->padded_width == self->job.padded_width &&
                      job->padded_height == self->job.padded_height;
    const bool same_pattern = fits && job->reach == self->job.reach &&
                              next.settings.blades == self->settings.blades &&
                              next.settings.turn == self->settings.turn;
    if (fits) {
        job->planes = self->job.planes, job->spectra = self->job.spectra,
        job->pattern = self->job.pattern;
        next.forward = self->forward, next.inverse = self->inverse;
    } else {
        const bool ready = self->processor->finish(stream) && allocate_arrays(&next);
        release_arrays(ready ? self : &next);
        if (!ready)
            return false;
    }
    *self = next;
    return same_pattern ||
           (each_bloom_draw_pattern(job, job->padded_width, job->padded_height, stream) &&
            self->fft->run(self->forward, job->planes, job->pattern, stream));
}

static bool step(void *solver, double dt, demo_frame *frame) {
    (void)dt;
    bloom *self = solver;
    bloom_job *job = &self->job;
    ferry_stream stream = frame->stream;
    job->input = frame->input;
    job->frame = frame->data;
    return each_bloom_load(job, job->padded_width, job->padded_height, stream) &&
           self->fft->run(self->forward, job->planes, job->spectra, stream) &&
           each_bloom_multiply(job, job->padded_width / 2 + 1, BLOOM_COLOURS * job->padded_height,
                               stream) &&
           self->fft->run(self->inverse, job->spectra, job->planes, stream) &&
           each_bloom_store(job, job->width, job->height, stream);
}

// Time is the scene's business.
static void skip(void *solver, double dt) {
    (void)solver, (void)dt;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const bloom *self = solver;
    const bloom_job *job = &self->job;
    for (int row = 0; row < BLOOM_COLOURS * job->height; row++, state += job->width)
        if (!self->processor->copy(state,
                                   bloom_plane_at(job, row / job->height, 0, row % job->height),
                                   (size_t)job->width * sizeof *state, frame->stream))
            return false;
    return true;
}

static demo_verdict check(void *solver, ferry_stream stream) {
    const bloom_job *job = &((const bloom *)solver)->job;
    const size_t points = (size_t)job->padded_width * (size_t)job->padded_height;
    return demo_check_finite(job->planes, BLOOM_COLOURS * points * sizeof *job->planes, stream);
}

static void destroy(void *solver) {
    release_arrays(solver);
    free(solver);
}

static void *create(const void *settings, uint32_t seed, ferry_stream stream) {
    (void)seed;
    bloom *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (bloom){demo_processor_of(stream), demo_fft_of(stream)};
    if (tune(self, settings, stream))
        return self;
    destroy(self);
    return NULL;
}

const demo_solver bloom_solver = {
    .obstacle = DEMO_IF_CUDA(demo_cufft_load),
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
    .tune = tune,
    .skip = skip,
};
