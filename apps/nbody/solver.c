// The order of the n-body step, on one device or on several.
#include "kernels.cu"
#include "nbody.h"
#include "split.h"

typedef struct nbody {
    nbody_settings settings;
    nbody_split split; // in the devices' memory
    nbody_arrays host; // room to set them up, and to read them back
    float *runs;       // room for nbody_pull_in_runs, or NULL
    bool has_forces;
    bool has_moved;
    double first_energy; // NaN until it is measured
    // For the check. Both count from the last change of softening, which changes the energy.
    nbody_energies start;
    double longest_step;
} nbody;

static void allocate(void *solver, demo_part *parts, int part_count, const demo_setup *setup) {
    nbody *self = solver;
    const int count = nbody_count(setup->settings);
    self->host = (nbody_arrays){count, NBODY_TILE * ((count + NBODY_TILE - 1) / NBODY_TILE | 1)};
    nbody_split_allocate(&self->split, parts, part_count, &self->host);
    self->host.bodies = compute_allocate_host(&parts->device, nbody_block_bytes(&self->host));
    if (part_count == 1 && !parts->device.on_gpu && nbody_cpu_takes_pairs(setup))
        self->runs = compute_allocate(&parts->device,
                                      sizeof(float) * NBODY_RUNS * 3 * (size_t)self->host.padded);
}

static bool fetch(const nbody *self) {
    return nbody_split_gather(&self->split, &self->host);
}

static bool tune(void *solver, const demo_setup *setup) {
    nbody *self = solver;
    const nbody_settings *settings = setup->settings;
    const float softening2 = (float)fmax(settings->softening * settings->softening, 1e-20);
    if (softening2 != self->host.softening2) {
        if (!fetch(self))
            return false;
        self->host.softening2 = softening2;
        for (int i = 0; i < self->split.count; i++)
            self->split.arrays[i].softening2 = softening2;
        self->has_forces = false;
        self->first_energy = (double)NAN;
        self->start = nbody_estimate_energy(&self->host);
        self->longest_step = 0;
    }
    self->settings = *settings;
    return true;
}

// ---- Stepping -----------------------------------------------------------------------------------

// Takes the start or the end of a leap, on each part that has bodies.
static bool leap(const nbody *self, float dt, bool ends) {
    for (int i = 0; i < self->split.count; i++) {
        demo_part *part = &self->split.parts[i];
        const nbody_leap job = {self->split.arrays[i], dt, part->frame.data};
        const int own = nbody_own_count(&job.arrays);
        part->frame.offset = (size_t)nbody_first_own(&job.arrays) * sizeof(nbody_vector);
        part->frame.bytes = (size_t)own * sizeof(nbody_vector);
        if (own > 0 && !(ends ? COMPUTE_RUN(&part->device, nbody_end_step, &job, own, 1)
                              : COMPUTE_RUN(&part->device, nbody_begin_step, &job, own, 1)))
            return false;
    }
    return true;
}

static bool kick_drift_pull(nbody *self, float dt) {
    nbody_split *split = &self->split;
    const bool in_pairs = self->settings.kernel == NBODY_PAIRS;
    if (!leap(self, dt, false))
        return false;
    if (split->count > 1 && in_pairs)
        return nbody_split_pull_in_pairs(split);
    if (self->runs && in_pairs) {
        nbody_pull_in_runs(split->arrays, self->runs);
        return true;
    }
    bool pulled = split->count == 1 || nbody_split_share_positions(split);
    for (int i = 0; i < split->count && pulled; i++)
        pulled = COMPUTE_RUN(&split->parts[i].device, nbody_forces, &split->arrays[i], in_pairs);
    return pulled;
}

static bool ensure_forces(nbody *self) {
    self->has_forces = self->has_forces || kick_drift_pull(self, 0);
    return self->has_forces;
}

static bool start(void *solver, const demo_setup *setup) {
    nbody *self = solver;
    nbody_divide_block(&self->host);
    memset(self->host.bodies, 0, nbody_block_bytes(&self->host));
    nbody_set_scene(((const nbody_settings *)setup->settings)->scene, setup->seed, &self->host);
    // A CPU might take minutes over the first forces, which a dump of the start does not need.
    return nbody_split_start(&self->split, &self->host) && tune(self, setup) &&
           (!self->split.parts->device.on_gpu || ensure_forces(self));
}

// The parts wait for each other twice in a step, so each one's time includes some of the others'.
static bool time_parts(const nbody_split *split, bool stops) {
    bool timed = true;
    for (int i = 0; i < split->count && split->count > 1 && timed; i++)
        timed = stops ? compute_timer_stop(&split->parts[i].timer, 1)
                      : compute_timer_start(&split->parts[i].timer);
    return timed;
}

static bool step(void *solver, double dt, demo_frame *frame) {
    (void)frame;
    nbody *self = solver;
    if (!(dt > 0))
        return leap(self, 0, true);
    self->has_moved = true;
    self->longest_step = fmax(self->longest_step, dt);
    return ensure_forces(self) && time_parts(&self->split, false) &&
           kick_drift_pull(self, (float)dt) && leap(self, (float)dt, true) &&
           time_parts(&self->split, true);
}

// ---- Reading the state --------------------------------------------------------------------------

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    (void)frame;
    const nbody *self = solver;
    const nbody_arrays *host = &self->host;
    if (!fetch(self))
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

static bool measure_drift(void *solver, double *drift) {
    nbody *self = solver;
    const nbody_arrays *host = &self->host;
    const compute_device *device = &self->split.parts->device;
    const nbody_arrays *arrays = self->split.arrays;
    // The first part does it all, so it needs the others' bodies and velocities.
    const size_t bytes = (size_t)host->padded * (sizeof(nbody_body) + sizeof(nbody_vector));
    if (self->split.count > 1 &&
        !(fetch(self) && compute_copy(device, arrays->bodies, host->bodies, bytes)))
        return false;
    if (!COMPUTE_RUN(device, nbody_energies, arrays) ||
        !compute_copy(device, host->energies, arrays->energies,
                      (size_t)host->count * sizeof(float)))
        return false;
    double energy = 0;
    for (int i = 0; i < host->count; i++)
        energy += (double)host->energies[i];
    if (isnan(self->first_energy))
        self->first_energy = energy;
    *drift = (energy - self->first_energy) / fabs(self->first_energy);
    return true;
}

static demo_verdict check(void *solver) {
    const nbody *self = solver;
    const nbody_arrays *host = &self->host;
    if (!fetch(self))
        return DEMO_UNCHECKED;
    // The stars' looks are not floats. This is only a copy.
    for (int i = 0; i < host->count; i++)
        host->velocities[i].look = 0;
    const compute_device cpu = compute_cpu();
    const demo_verdict finite = demo_check_finite(&cpu, host->bodies, nbody_block_bytes(host));
    if (finite != DEMO_SOUND || self->longest_step == 0)
        return finite;
    return nbody_judge_energy(host, self->start, &self->settings, self->longest_step);
}

const demo_solver nbody_solver = {
    .bytes = sizeof(nbody),
    .allocate_parts = allocate,
    .start = start,
    .step = step,
    .read = read_state,
    .tune = tune,
    .measure = measure_drift,
    .check = check,
    .tolerance_per_step = 1e-6,
};
