// The order of the surface's step, and its memory.
#include <cglm/cglm.h>

#include "kernels.cu"
#include "surface.h"

typedef struct surface {
    compute_device *device;
    surface_settings settings;
    double seconds;
    surface_job job;
    uint32_t *host_columns;
    size_t column_bytes;
    size_t edge_room;
} surface;

static void allocate(void *solver, compute_device *device, const demo_setup *setup) {
    surface *self = solver;
    const surface_settings *settings = setup->settings;
    const int size = (int)settings->size;
    *self = (surface){device, *settings, .column_bytes = (size_t)(size * size) * sizeof(uint32_t)};
    // A thread walks along z. A GPU wants its neighbours' samples side by side, and a CPU its own.
    self->job = device->on_gpu ? (surface_job){.size = size, .strides = {1, size, size * size}}
                               : (surface_job){.size = size, .strides = {size, size * size, 1}};
    self->job.samples = compute_allocate(device, surface_samples(settings) * sizeof(float));
    self->job.columns = compute_allocate(device, self->column_bytes);
    self->host_columns = compute_allocate_host(device, self->column_bytes);
}

// The seed chooses the moment at which the field's motion starts.
static bool start(void *solver, const demo_setup *setup) {
    ((surface *)solver)->seconds = 18 * (double)((setup->seed - 1) % 1000);
    return true;
}

static bool tune(void *solver, const demo_setup *setup) {
    ((surface *)solver)->settings = *(const surface_settings *)setup->settings;
    return true;
}

// ---- Stepping -----------------------------------------------------------------------------------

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
static bool count_edges(surface *self) {
    surface_job *job = &self->job;
    if (!COMPUTE_RUN(self->device, surface_count, job, job->size, job->size) ||
        !compute_copy(self->device, self->host_columns, job->columns, self->column_bytes))
        return false;
    uint32_t total = 0;
    for (int i = 0; i < job->size * job->size; i++) {
        const uint32_t count = self->host_columns[i];
        self->host_columns[i] = total;
        total += count;
    }
    job->edge_count = (int)total;
    return compute_copy(self->device, job->columns, self->host_columns, self->column_bytes);
}

static bool list_edges(surface *self) {
    surface_job *job = &self->job;
    if ((size_t)job->edge_count > self->edge_room) {
        compute_release(self->device, job->edges);
        job->edges =
            compute_allocate(self->device, 2 * (size_t)job->edge_count * sizeof *job->edges);
        self->edge_room = job->edges ? 2 * (size_t)job->edge_count : 0;
    }
    return job->edge_count == 0 ||
           (job->edges && COMPUTE_RUN(self->device, surface_list, job, job->size, job->size));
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
    if (!COMPUTE_RUN(self->device, surface_sample, job, job->size, job->size) ||
        !count_edges(self) || !list_edges(self) ||
        !demo_frame_set_bytes(frame, (size_t)job->edge_count * sizeof(surface_quad)))
        return false;
    job->quads = frame->data;
    const int rows = job->edge_count / SURFACE_QUADS_IN_ROW + 1;
    return COMPUTE_RUN(self->device, surface_build, job, SURFACE_QUADS_IN_ROW, rows);
}

// ---- Reading the state --------------------------------------------------------------------------

// A closed mesh's volume is that of the cones from the origin to its triangles.
static void add_triangle(const surface_vertex *vertices, double *sums) {
    vec3 corners[3], normals = {0}, first, second, twice_area;
    for (int i = 0; i < 3; i++) {
        const surface_vertex *vertex = &vertices[i];
        glm_vec3_divs((vec3){vertex->x, vertex->y, vertex->z}, 32767, corners[i]);
        glm_vec3_muladds((vec3){vertex->normal[0], vertex->normal[1], vertex->normal[2]},
                         1.0F / (3 * 127), normals);
    }
    glm_vec3_sub(corners[1], corners[0], first);
    glm_vec3_sub(corners[2], corners[0], second);
    glm_vec3_cross(first, second, twice_area);
    sums[SURFACE_AREA] += (double)glm_vec3_norm(twice_area) / 2;
    sums[SURFACE_VOLUME] += (double)glm_vec3_dot(twice_area, corners[0]) / 6;
    sums[SURFACE_AGREEMENT] += (double)glm_vec3_dot(twice_area, normals) / 2;
}

void surface_sum(const surface_quad *quads, int count, double *sums) {
    memset(sums, 0, SURFACE_SUMS * sizeof *sums);
    for (int i = 0; i < count; i++) {
        add_triangle(quads[i].corners, sums);
        add_triangle(quads[i].corners + 3, sums);
    }
}

static bool read_sums(surface *self, const demo_frame *frame, float *state) {
    surface_quad *quads = compute_allocate_host(self->device, frame->bytes);
    const bool copied = quads && demo_copy_frame(&surface_solver, self, frame, quads);
    double sums[SURFACE_SUMS];
    surface_sum(quads, copied ? self->job.edge_count : 0, sums);
    for (int i = 0; i < SURFACE_SUMS; i++)
        state[i] = (float)(sums[i] * sqrt((double)surface_samples(&self->settings)));
    compute_release(self->device, quads);
    return copied;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    surface *self = solver;
    const size_t count = surface_samples(&self->settings);
    const int size = self->job.size;
    if (!read_sums(self, frame, state + count))
        return false;
    // A GPU's samples are in the state's order already.
    if (self->device->on_gpu)
        return compute_copy(self->device, state, self->job.samples, count * sizeof *state);
    for (int i = 0; i < (int)count; i++)
        state[i] = *surface_sample_at(&self->job, i % size, i / size % size, i / size / size);
    return true;
}

static bool count_triangles(void *solver, double *count) {
    *count = 2.0 * ((const surface *)solver)->job.edge_count;
    return true;
}

static demo_verdict check(void *solver) {
    const surface *self = solver;
    return demo_check_finite(self->device, self->job.samples,
                             surface_samples(&self->settings) * sizeof(float));
}

// The tolerance is loose: a sample that rounding puts on the other side of 0 changes its quads.
const demo_solver surface_solver = {sizeof(surface),
                                    allocate,
                                    start,
                                    step,
                                    read_state,
                                    .tune = tune,
                                    .measure = count_triangles,
                                    .skip = skip,
                                    .check = check,
                                    .tolerance = 1e-4};
