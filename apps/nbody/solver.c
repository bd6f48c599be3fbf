#include "solver.h"

#include <stdlib.h>

#include "energy.h"
#include "scenes.h"

typedef struct simulation {
    const nbody_engine *engine;
    nbody_settings settings;
    nbody_arrays arrays; // in the processor's memory
    nbody_arrays host;   // room to set them up, and to read them back
    bool has_forces;
    bool has_moved;
    double first_energy; // NaN until it is measured
    // For the check. Both count from the last change of softening, which changes the energy.
    nbody_energies start;
    double longest_step;
} simulation;

static int padded_count(const nbody_settings *settings) {
    return NBODY_TILE * ((nbody_count(settings) + NBODY_TILE - 1) / NBODY_TILE | 1);
}

// The four arrays are one block, so that they are copied as one.
static size_t block_bytes(int padded) {
    return (size_t)padded * (sizeof(nbody_body) + sizeof(nbody_vector) + 4 * sizeof(float));
}

// The host has a copy.
static size_t footprint(const void *settings) {
    return 2 * block_bytes(padded_count(settings));
}

static nbody_arrays allocate_arrays(const demo_processor *processor,
                                    const nbody_settings *settings) {
    nbody_arrays arrays = {.count = nbody_count(settings), .padded = padded_count(settings)};
    arrays.bodies = processor->allocate(block_bytes(arrays.padded));
    if (arrays.bodies) {
        arrays.velocities = (nbody_vector *)(arrays.bodies + arrays.padded);
        arrays.forces = (float *)(arrays.velocities + arrays.padded);
        arrays.energies = arrays.forces + 3 * arrays.padded;
    }
    return arrays;
}

static bool fetch(const simulation *self, ferry_stream stream) {
    return self->engine->processor->copy(self->host.bodies, self->arrays.bodies,
                                         block_bytes(self->host.padded), stream);
}

static bool tune(void *solver, const void *fields, ferry_stream stream) {
    simulation *self = solver;
    const nbody_settings *settings = fields;
    const float softening2 = (float)fmax(settings->softening * settings->softening, 1e-20);
    if (softening2 != self->arrays.softening2) {
        if (!fetch(self, stream))
            return false;
        self->arrays.softening2 = self->host.softening2 = softening2;
        self->has_forces = false;
        self->first_energy = (double)NAN;
        self->start = nbody_estimate_energy(&self->host);
        self->longest_step = 0;
    }
    self->settings = *settings;
    return true;
}

static bool kick_drift_pull(const simulation *self, float dt, ferry_stream stream) {
    return self->engine->begin_step(&self->arrays, dt, stream) &&
           self->engine->find_forces(&self->arrays, self->settings.kernel, stream);
}

static bool ensure_forces(simulation *self, ferry_stream stream) {
    self->has_forces = self->has_forces || kick_drift_pull(self, 0, stream);
    return self->has_forces;
}

static bool step(void *solver, double dt, demo_frame *frame) {
    simulation *self = solver;
    if (dt > 0) {
        if (!ensure_forces(self, frame->stream) || !kick_drift_pull(self, (float)dt, frame->stream))
            return false;
        self->has_moved = true;
        self->longest_step = fmax(self->longest_step, dt);
    }
    return self->engine->end_step(&self->arrays, (float)dt, frame->data, frame->stream);
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const simulation *self = solver;
    const nbody_arrays *host = &self->host;
    if (!fetch(self, frame->stream))
        return false;
    float *accelerations = state + NBODY_DUMPED_FLOATS * host->count;
    for (int i = 0; i < host->count; i++) {
        const nbody_body body = host->bodies[i];
        const nbody_vector v = host->velocities[i];
        const float row[NBODY_DUMPED_FLOATS] = {body.x, body.y, body.z, v.x, v.y, v.z, body.mass};
        memcpy(state + NBODY_DUMPED_FLOATS * i, row, sizeof row);
        for (int axis = 0; axis < 3; axis++)
            accelerations[3 * i + axis] =
                self->has_moved ? host->forces[axis * host->padded + i] / body.mass : 0;
    }
    return true;
}

static bool measure_drift(void *solver, double *drift, ferry_stream stream) {
    simulation *self = solver;
    const nbody_arrays *host = &self->host;
    if (!self->engine->find_energies(&self->arrays, stream) ||
        !self->engine->processor->copy(host->energies, self->arrays.energies,
                                       (size_t)host->count * sizeof(float), stream))
        return false;
    double energy = 0;
    for (int i = 0; i < host->count; i++)
        energy += (double)host->energies[i];
    if (isnan(self->first_energy))
        self->first_energy = energy;
    *drift = (energy - self->first_energy) / fabs(self->first_energy);
    return true;
}

static demo_verdict check(void *solver, ferry_stream stream) {
    const simulation *self = solver;
    const nbody_arrays *host = &self->host;
    if (!fetch(self, stream))
        return DEMO_UNCHECKED;
    // The stars' looks are not floats. This is only a copy.
    for (int i = 0; i < host->count; i++)
        host->velocities[i].look = 0;
    const demo_verdict finite = demo_check_finite(host->bodies, block_bytes(host->padded), NULL);
    if (finite != DEMO_SOUND || self->longest_step == 0)
        return finite;
    return nbody_judge_energy(host, self->start, &self->settings, self->longest_step);
}

static void destroy(void *solver) {
    simulation *self = solver;
    self->engine->processor->release(self->arrays.bodies);
    free(self->host.bodies);
    free(self);
}

static void *create(const void *fields, uint32_t seed, ferry_stream stream) {
    const nbody_settings *settings = fields;
    const nbody_engine *cuda = DEMO_IF_CUDA(&nbody_engine_cuda);
    const nbody_engine *engine = stream && cuda ? cuda : &nbody_engine_cpu;
    simulation *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (simulation){
        .engine = engine,
        .arrays = allocate_arrays(engine->processor, settings),
        .host = allocate_arrays(&demo_processor_cpu, settings),
    };
    const size_t bytes = block_bytes(self->host.padded);
    // A CPU might take minutes over the first forces, which a dump of the start does not need.
    const bool is_slow = engine == &nbody_engine_cpu;
    if (self->arrays.bodies && self->host.bodies) {
        memset(self->host.bodies, 0, bytes);
        nbody_set_scene(settings->scene, seed, &self->host);
        if (engine->processor->copy(self->arrays.bodies, self->host.bodies, bytes, stream) &&
            tune(self, settings, stream) && (is_slow || ensure_forces(self, stream)))
            return self;
    }
    destroy(self);
    return NULL;
}

const demo_solver nbody_solver = {
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
    .tune = tune,
    .measure = measure_drift,
};
