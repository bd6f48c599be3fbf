// The ocean's step: spectra, one batch of inverse FFTs for every cascade, surface.
#include "compute/fft.h"
#include "kernels.cu"
#include "sea.h"

typedef struct ocean {
    compute_device *device;
    ocean_job job;
    size_t train_bytes;
    size_t state_bytes;
    compute_fft *inverse;
} ocean;

static void allocate(void *solver, compute_device *device, const demo_setup *setup) {
    ocean *self = solver;
    const ocean_settings *settings = setup->settings;
    const int size = (int)settings->size, pitch = compute_half_plane_pitch(size);
    const size_t cells = OCEAN_CASCADES * (size_t)size * (size_t)pitch;
    self->device = device;
    self->train_bytes = cells * sizeof(ocean_train);
    self->state_bytes = ocean_state_floats(settings) * sizeof(float);
    self->job.pitch = pitch;
    self->job.trains = compute_allocate(device, self->train_bytes);
    self->job.spectra = compute_allocate(device, OCEAN_FIELDS * cells * sizeof(compute_complex));
    self->job.state = compute_allocate(device, self->state_bytes);
    self->inverse =
        compute_fft_plan(device, (compute_fft_shape){COMPUTE_FFT_TO_REAL_PLANES, size, size,
                                                     OCEAN_FIELDS * OCEAN_CASCADES, pitch});
}

static bool tune(void *solver, const demo_setup *setup) {
    ocean *self = solver;
    ocean_job *job = &self->job;
    job->sea = ocean_sea_from(setup->settings, setup->seed);
    return COMPUTE_RUN(self->device, ocean_tune, job, job->pitch, OCEAN_CASCADES * job->sea.size);
}

static bool start(void *solver, const demo_setup *setup) {
    ocean *self = solver;
    return compute_clear(self->device, self->job.trains, self->train_bytes) &&
           compute_clear(self->device, self->job.state, self->state_bytes) && tune(self, setup);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    ocean *self = solver;
    ocean_job *job = &self->job;
    const int rows = OCEAN_CASCADES * job->sea.size;
    job->now += ocean_ticks(dt, OCEAN_LOOP_SECONDS);
    job->foam_left = (float)exp(-dt / OCEAN_FOAM_SECONDS);
    job->frame = frame->data;
    return COMPUTE_RUN(self->device, ocean_make_spectra, job, job->pitch, rows) &&
           compute_fft_run(self->device, self->inverse, job->spectra, job->state) &&
           COMPUTE_RUN(self->device, ocean_make_surface, job, job->sea.size, rows);
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const ocean *self = solver;
    return compute_copy(frame->device, state, self->job.state, self->state_bytes);
}

static demo_verdict check(void *solver) {
    const ocean *self = solver;
    const demo_verdict finite = demo_check_finite(self->device, self->job.state, self->state_bytes);
    const ocean_spectrum *spectrum = &self->job.sea.spectrum;
    const double height = ocean_significant_height(&self->job.sea);
    if (finite != DEMO_SOUND || height <= spectrum->depth)
        return finite;
    ferry_say("the result is doubtful: waves of %.1f m would break in %g m of water; try %s--depth "
              "%.0f or more",
              height, spectrum->depth, spectrum->feels_floor ? "" : "--spectrum tma, or ",
              ceil(2 * height));
    return DEMO_DOUBTFUL;
}

const demo_solver ocean_solver = {sizeof(ocean), allocate,     start,         step,
                                  read_state,    .tune = tune, .check = check};
