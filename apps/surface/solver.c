// The surface's step. nets.h has its stages.
#include <stdlib.h>

#include "compute/each.h"
#include "sums.h"

DEMO_EACH(surface_sample, surface_job)
DEMO_EACH(surface_count, surface_job)
DEMO_EACH(surface_list, surface_job)
DEMO_EACH(surface_build, surface_job)

typedef struct surface {
    const demo_processor *processor;
    surface_settings settings;
    double seconds;
    surface_job job;
    uint32_t *host_columns;
    size_t edge_room;
} surface;

static size_t column_bytes(const surface_settings *settings) {
    return (size_t)(settings->size * settings->size) * sizeof(uint32_t);
}

// The coral has up to about 12 quads to a column, and the state is read through a copy of them.
static size_t footprint(const void *settings) {
    return surface_samples(settings) * sizeof(float) +
           column_bytes(settings) * (2 + 12 * (1 + sizeof(surface_quad) / sizeof(uint32_t)));
}

static surface_field field_at(const surface_settings *settings, double seconds) {
    const surface_scene scene = settings->scene;
    const double breath = pow(0.5 - 0.5 * cos(0.35 * seconds), 4);
    surface_field field = {.wall = scene == SURFACE_CORAL ? (float)(0.031 + 0.06 * breath) : 9,
                           .drift = (float)fmod(0.12 * seconds, 1),
                           .scale = (float)fmin(fmax(150.0 / (double)settings->size, 1), 2)};
    for (int i = 0; i < SURFACE_BALLS; i++) {
        const double radius = scene == SURFACE_SPHERE
                                  ? SURFACE_SPHERE_RADIUS * (i == 0)
                                  : (scene == SURFACE_CORAL ? 0.33 : 0.2) + 0.012 * i;
        const double orbit = scene == SURFACE_SPHERE ? 0.08 : 0.44;
        field.balls[i] = (struct surface_ball){
            {(float)(1.15 * orbit * sin((0.31 + 0.06 * i) * seconds + 2.4 * i)),
             (float)(0.85 * orbit * sin((0.53 - 0.04 * i) * seconds + 4.1 * i + 1)),
             (float)(orbit * cos((0.23 + 0.05 * i) * seconds + 5.3 * i))},
            (float)(radius * radius)};
    }
    return field;
}

// The host has to learn the total in any case, to know how many bytes to send.
static bool count_edges(surface *self, ferry_stream stream) {
    surface_job *job = &self->job;
    const size_t bytes = column_bytes(&self->settings);
    if (!each_surface_count(job, job->size, job->size, stream) ||
        !self->processor->copy(self->host_columns, job->columns, bytes, stream))
        return false;
    uint32_t total = 0;
    for (int i = 0; i < job->size * job->size; i++) {
        const uint32_t count = self->host_columns[i];
        self->host_columns[i] = total;
        total += count;
    }
    job->edge_count = (int)total;
    return self->processor->copy(job->columns, self->host_columns, bytes, stream);
}

static bool list_edges(surface *self, ferry_stream stream) {
    surface_job *job = &self->job;
    if ((size_t)job->edge_count > self->edge_room) {
        self->processor->release(job->edges);
        job->edges = self->processor->allocate(2 * (size_t)job->edge_count * sizeof *job->edges);
        self->edge_room = job->edges ? 2 * (size_t)job->edge_count : 0;
    }
    return job->edge_count == 0 ||
           (job->edges && each_surface_list(job, job->size, job->size, stream));
}

static bool build(surface_job job, surface_quad *quads, ferry_stream stream) {
    job.quads = quads;
    return each_surface_build(&job, SURFACE_QUADS_IN_ROW, job.edge_count / SURFACE_QUADS_IN_ROW + 1,
                              stream);
}

static void skip(void *solver, double dt) {
    surface *self = solver;
    self->seconds += self->settings.speed * dt;
}

static bool step(void *solver, double dt, demo_frame *frame) {
    surface *self = solver;
    surface_job *job = &self->job;
    skip(self, dt);
    job->field = field_at(&self->settings, self->seconds);
    if (!each_surface_sample(job, job->size, job->size, frame->stream) ||
        !count_edges(self, frame->stream) || !list_edges(self, frame->stream))
        return false;
    const size_t room = frame->bytes;
    frame->bytes = (size_t)job->edge_count * sizeof(surface_quad);
    return frame->bytes > room || build(*job, frame->data, frame->stream);
}

// ---- Reading the state --------------------------------------------------------------------------

static bool read_sums(const surface *self, float *state, ferry_stream stream) {
    const size_t bytes = ((size_t)self->job.edge_count + 1) * sizeof(surface_quad);
    surface_quad *built = self->processor->allocate(bytes),
                 *quads = demo_processor_cpu.allocate(bytes);
    const bool copied = built && quads && build(self->job, built, stream) &&
                        self->processor->copy(quads, built, bytes - sizeof *quads, stream);
    double sums[SURFACE_SUMS];
    surface_sum(quads, copied ? self->job.edge_count : 0, sums);
    for (int i = 0; i < SURFACE_SUMS; i++)
        state[i] = (float)(sums[i] * sqrt((double)surface_samples(&self->settings)));
    self->processor->release(built);
    free(quads);
    return copied;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const surface *self = solver;
    const size_t count = surface_samples(&self->settings);
    const int size = self->job.size;
    if (frame->stream &&
        !self->processor->copy(state, self->job.samples, count * sizeof *state, frame->stream))
        return false;
    for (int i = 0; !frame->stream && i < (int)count; i++)
        state[i] = *surface_sample_at(&self->job, i % size, i / size % size, i / size / size);
    return read_sums(self, state + count, frame->stream);
}

// ---- The rest -----------------------------------------------------------------------------------

static bool tune(void *solver, const void *settings, ferry_stream stream) {
    (void)stream;
    ((surface *)solver)->settings = *(const surface_settings *)settings;
    return true;
}

static bool count_triangles(void *solver, double *count, ferry_stream stream) {
    (void)stream;
    *count = 2.0 * ((const surface *)solver)->job.edge_count;
    return true;
}

static demo_verdict check(void *solver, ferry_stream stream) {
    const surface *self = solver;
    return demo_check_finite(self->job.samples, surface_samples(&self->settings) * sizeof(float),
                             stream);
}

static void destroy(void *solver) {
    surface *self = solver;
    self->processor->release(self->job.samples);
    self->processor->release(self->job.columns);
    self->processor->release(self->job.edges);
    free(self->host_columns);
    free(self);
}

static void *create(const void *fields, uint32_t seed, ferry_stream stream) {
    const surface_settings *settings = fields;
    const demo_processor *processor = demo_processor_of(stream);
    const int size = (int)settings->size;
    surface *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (surface){processor, *settings, 18 * (double)((seed - 1) % 1000),
                      .host_columns = demo_processor_cpu.allocate(column_bytes(settings))};
    // A thread walks along z. A CPU wants its own samples side by side, and a GPU its neighbours'.
    self->job =
        (surface_job){.size = size,
                      {stream ? 1 : size, stream ? size : size * size, stream ? size * size : 1},
                      processor->allocate(surface_samples(settings) * sizeof(float)),
                      processor->allocate(column_bytes(settings))};
    if (self->host_columns && self->job.samples && self->job.columns)
        return self;
    destroy(self);
    return NULL;
}

const demo_solver surface_solver = {
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
    .tune = tune,
    .measure = count_triangles,
    .skip = skip,
};
