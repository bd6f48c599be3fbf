// The ocean's step: spectra, one batch of inverse FFTs for every cascade, surface.
#include "compute/each.h"
#include "compute/fft.h"
#include "sea.h"
#include "stages.h"

DEMO_EACH(ocean_tune, ocean_job)
DEMO_EACH(ocean_make_spectra, ocean_job)
DEMO_EACH(ocean_make_surface, ocean_job)

typedef struct ocean {
    const demo_processor *processor;
    const demo_fft *fft;
    ocean_job job;
    size_t state_bytes;
    void *plan;
} ocean;

static size_t count_cells(const ocean_settings *settings) {
    return (size_t)(OCEAN_CASCADES * settings->size * demo_half_plane_pitch((int)settings->size));
}

// The FFTs' work area is at most about as large as the spectra.
static size_t footprint(const void *settings) {
    return count_cells(settings) *
               (sizeof(ocean_train) + sizeof(ocean_complex) * 2 * OCEAN_FIELDS) +
           ocean_state_floats(settings) * sizeof(float);
}

static bool tune(void *solver, const void *settings, ferry_stream stream) {
    ocean_job *job = &((ocean *)solver)->job;
    job->sea = ocean_sea_from(settings, job->sea.seed);
    return each_ocean_tune(job, job->pitch, OCEAN_CASCADES * job->sea.size, stream);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    ocean *self = solver;
    ocean_job *job = &self->job;
    const int rows = OCEAN_CASCADES * job->sea.size;
    job->now += ocean_ticks(dt, OCEAN_LOOP_SECONDS);
    job->foam_left = ocean_foam_left(dt);
    job->frame = frame->data;
    return each_ocean_make_spectra(job, job->pitch, rows, frame->stream) &&
           self->fft->run(self->plan, job->spectra, job->state, frame->stream) &&
           each_ocean_make_surface(job, job->sea.size, rows, frame->stream);
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const ocean *self = solver;
    return self->processor->copy(state, self->job.state, self->state_bytes, frame->stream);
}

static demo_verdict check(void *solver, ferry_stream stream) {
    const ocean *self = solver;
    const demo_verdict finite = demo_check_finite(self->job.state, self->state_bytes, stream);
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

static bool allocate_arrays(ocean *self, size_t cells, ferry_stream stream) {
    const demo_processor *processor = self->processor;
    ocean_job *job = &self->job;
    const size_t train_bytes = cells * sizeof *job->trains;
    job->trains = processor->allocate(train_bytes);
    if (job->trains)
        job->spectra = processor->allocate(OCEAN_FIELDS * cells * sizeof *job->spectra);
    if (job->spectra)
        job->state = processor->allocate(self->state_bytes);
    return job->state && processor->clear(job->trains, train_bytes, stream) &&
           processor->clear(job->state, self->state_bytes, stream);
}

static void destroy(void *solver) {
    ocean *self = solver;
    self->fft->destroy(self->plan);
    self->processor->release(self->job.state);
    self->processor->release(self->job.spectra);
    self->processor->release(self->job.trains);
    free(self);
}

static void *create(const void *settings, uint32_t seed, ferry_stream stream) {
    ocean *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    const int size = (int)((const ocean_settings *)settings)->size;
    *self = (ocean){
        .processor = demo_processor_of(stream),
        .fft = demo_fft_of(stream),
        .job = {.sea.seed = seed, .pitch = demo_half_plane_pitch(size)},
        .state_bytes = ocean_state_floats(settings) * sizeof(float),
    };
    const demo_fft_shape shape = {DEMO_FFT_TO_REAL_PLANES, size, size,
                                  OCEAN_FIELDS * OCEAN_CASCADES, self->job.pitch};
    if (allocate_arrays(self, count_cells(settings), stream))
        self->plan = self->fft->create(shape);
    if (self->plan && tune(self, settings, stream))
        return self;
    destroy(self);
    return NULL;
}

const demo_solver ocean_solver = {
    .obstacle = DEMO_IF_CUDA(demo_cufft_load),
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
    .tune = tune,
};
