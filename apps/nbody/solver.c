// The order of the n-body step, and its memory.
#include "kernels.cu"
#include "nbody.h"

typedef struct nbody {
    compute_device *device;
    nbody_settings settings;
    nbody_arrays arrays; // in the device's memory
    nbody_arrays host;   // room to set them up, and to read them back
    size_t bytes;        // of all four arrays, which are one block so that they are copied as one
    bool has_forces;
    bool has_moved;
    double first_energy; // NaN until it is measured
    // For the check. Both count from the last change of softening, which changes the energy.
    nbody_energies start;
    double longest_step;
} nbody;

static void allocate(void *solver, compute_device *device, const demo_setup *setup) {
    nbody *self = solver;
    const int count = nbody_count(setup->settings);
    const int padded = NBODY_TILE * ((count + NBODY_TILE - 1) / NBODY_TILE | 1);
    self->device = device;
    self->bytes = (size_t)padded * (sizeof(nbody_body) + sizeof(nbody_vector) + 4 * sizeof(float));
    self->arrays = (nbody_arrays){count, padded, .bodies = compute_allocate(device, self->bytes)};
    self->host =
        (nbody_arrays){count, padded, .bodies = compute_allocate_host(device, self->bytes)};
}

static void divide_block(nbody_arrays *arrays) {
    arrays->velocities = (nbody_vector *)(arrays->bodies + arrays->padded);
    arrays->forces = (float *)(arrays->velocities + arrays->padded);
    arrays->energies = arrays->forces + 3 * arrays->padded;
}

static bool fetch(const nbody *self) {
    return compute_copy(self->device, self->host.bodies, self->arrays.bodies, self->bytes);
}

static bool tune(void *solver, const demo_setup *setup) {
    nbody *self = solver;
    const nbody_settings *settings = setup->settings;
    const float softening2 = (float)fmax(settings->softening * settings->softening, 1e-20);
    if (softening2 != self->arrays.softening2) {
        if (!fetch(self))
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

// ---- Stepping -----------------------------------------------------------------------------------

static bool kick_drift_pull(const nbody *self, float dt) {
    const nbody_leap leap = {self->arrays, dt};
    return COMPUTE_RUN(self->device, nbody_begin_step, &leap, self->arrays.count, 1) &&
           COMPUTE_RUN(self->device, nbody_forces, &self->arrays,
                       self->settings.kernel == NBODY_PAIRS);
}

static bool ensure_forces(nbody *self) {
    self->has_forces = self->has_forces || kick_drift_pull(self, 0);
    return self->has_forces;
}

// A GPU that drives a screen cannot redraw it during a kernel, and kills one that takes seconds. So
// there a launch gets about 20 ms of work.
static int tiles_per_launch(compute_gpu gpu, int padded) {
    const double pairs_per_multiprocessor = 2e8;
    // The plain kernel gives a tile to one multiprocessor, so fewer tiles would take no less time.
    const double each = fmax(floor(pairs_per_multiprocessor / NBODY_TILE / padded), 1);
    return gpu.has_watchdog ? gpu.multiprocessors * (int)each : padded / NBODY_TILE;
}

static bool start(void *solver, const demo_setup *setup) {
    nbody *self = solver;
    compute_gpu gpu;
    if (!compute_describe(self->device, &gpu))
        return false;
    self->arrays.tiles_per_launch = tiles_per_launch(gpu, self->arrays.padded);
    divide_block(&self->arrays);
    divide_block(&self->host);
    memset(self->host.bodies, 0, self->bytes);
    nbody_set_scene(((const nbody_settings *)setup->settings)->scene, setup->seed, &self->host);
    // A CPU might take minutes over the first forces, which a dump of the start does not need.
    return compute_copy(self->device, self->arrays.bodies, self->host.bodies, self->bytes) &&
           tune(self, setup) && (!self->device->on_gpu || ensure_forces(self));
}

static bool step(void *solver, double dt, demo_frame *frame) {
    nbody *self = solver;
    if (dt > 0) {
        if (!ensure_forces(self) || !kick_drift_pull(self, (float)dt))
            return false;
        self->has_moved = true;
        self->longest_step = fmax(self->longest_step, dt);
    }
    const nbody_leap leap = {self->arrays, (float)dt, frame->data};
    return COMPUTE_RUN(self->device, nbody_end_step, &leap, self->arrays.count, 1);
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
    if (!COMPUTE_RUN(self->device, nbody_energies, &self->arrays) ||
        !compute_copy(self->device, host->energies, self->arrays.energies,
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
    const demo_verdict finite = demo_check_finite(&cpu, host->bodies, self->bytes);
    if (finite != DEMO_SOUND || self->longest_step == 0)
        return finite;
    return nbody_judge_energy(host, self->start, &self->settings, self->longest_step);
}

const demo_solver nbody_solver = {sizeof(nbody),
                                  allocate,
                                  start,
                                  step,
                                  read_state,
                                  .tune = tune,
                                  .measure = measure_drift,
                                  .check = check,
                                  .tolerance_per_step = 1e-6};
