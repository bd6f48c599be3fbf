// The bloom's step: load what GL drew, transform, multiply, transform back, and store.
#include "bloom.h"
#include "compute/fft.h"
#include "kernels.cu"

typedef struct bloom {
    compute_device *device;
    bloom_settings settings;
    bloom_job job;
    compute_fft *forward;
    compute_fft *inverse;
} bloom;

// Even beside a tiny picture, the pattern needs room for both its sides.
static int padded(const compute_device *device, int side, int reach) {
    return compute_fft_fast_size(device, reach + (side > reach ? side : reach));
}

static void take_setup(bloom *self, const demo_setup *setup) {
    const bloom_settings *settings = setup->settings;
    bloom_job *job = &self->job;
    self->settings = *settings;
    job->width = setup->picture.width;
    job->height = setup->picture.height;
    job->reach = (int)settings->size / 2;
    job->padded_width = padded(self->device, job->width, job->reach);
    job->padded_height = padded(self->device, job->height, job->reach);
    job->pitch = compute_half_plane_pitch(job->padded_width);
    job->iris = bloom_iris_of((int)settings->blades, settings->turn);
    job->strength = (float)settings->strength;
    job->split = (int)lround((1 - settings->split) * job->width);
}

static void allocate(void *solver, compute_device *device, const demo_setup *setup) {
    bloom *self = solver;
    bloom_job *job = &self->job;
    self->device = device;
    take_setup(self, setup);
    const size_t bytes =
        BLOOM_COLOURS * (size_t)job->padded_height * (size_t)job->pitch * sizeof(compute_complex);
    job->planes = compute_allocate(device, bytes);
    job->spectra = compute_allocate(device, bytes);
    job->pattern = compute_allocate(device, bytes);
    compute_fft_shape shape = {COMPUTE_FFT_TO_HALF_PLANES, job->padded_width, job->padded_height,
                               BLOOM_COLOURS, job->pitch};
    self->forward = compute_fft_plan(device, shape);
    shape.kind = COMPUTE_FFT_TO_REAL_PLANES;
    self->inverse = compute_fft_plan(device, shape);
}

static void release(const bloom *self) {
    void *const owned[] = {self->job.planes, self->job.spectra, self->job.pattern, self->forward,
                           self->inverse};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        compute_release(self->device, owned[i]);
}

// The only state is the pattern's spectrum.
static bool start(void *solver, const demo_setup *setup) {
    (void)setup;
    const bloom *self = solver;
    const bloom_job *job = &self->job;
    return COMPUTE_RUN(self->device, bloom_draw_pattern, job, job->padded_width,
                       job->padded_height) &&
           compute_fft_run(self->device, self->forward, job->planes, job->pattern);
}

static bool tune(void *solver, const demo_setup *setup) {
    bloom *self = solver;
    const bloom old = *self;
    take_setup(self, setup);
    if (self->job.padded_width == old.job.padded_width &&
        self->job.padded_height == old.job.padded_height) {
        const bool same_pattern = self->job.reach == old.job.reach &&
                                  self->settings.blades == old.settings.blades &&
                                  self->settings.turn == old.settings.turn;
        return same_pattern || start(self, setup);
    }
    // The old arrays are kept until the new ones are certain.
    allocate(self, self->device, setup);
    if (self->device->failed) {
        release(self);
        *self = old;
        return false;
    }
    release(&old);
    return start(self, setup);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    (void)dt;
    bloom *self = solver;
    const compute_device *device = self->device;
    bloom_job *job = &self->job;
    job->input = frame->input;
    job->frame = frame->data;
    return COMPUTE_RUN(device, bloom_load, job, job->padded_width, job->padded_height) &&
           compute_fft_run(device, self->forward, job->planes, job->spectra) &&
           COMPUTE_RUN(device, bloom_multiply, job, job->padded_width / 2 + 1,
                       BLOOM_COLOURS * job->padded_height) &&
           compute_fft_run(device, self->inverse, job->spectra, job->planes) &&
           COMPUTE_RUN(device, bloom_store, job, job->width, job->height);
}

// Only the scene changes with time, and GL draws that.
static void skip(void *solver, double dt) {
    (void)solver, (void)dt;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const bloom_job *job = &((const bloom *)solver)->job;
    for (int row = 0; row < BLOOM_COLOURS * job->height; row++, state += job->width) {
        const float *from = bloom_plane_at(job, row / job->height, 0, row % job->height);
        if (!compute_copy(frame->device, state, from, (size_t)job->width * sizeof *state))
            return false;
    }
    return true;
}

static demo_verdict check(void *solver) {
    const bloom *self = solver;
    const size_t points = (size_t)self->job.padded_width * (size_t)self->job.padded_height;
    return demo_check_finite(self->device, self->job.planes,
                             BLOOM_COLOURS * points * sizeof(float));
}

const demo_solver bloom_solver = {sizeof(bloom), allocate,     start,        step,
                                  read_state,    .tune = tune, .skip = skip, .check = check};
