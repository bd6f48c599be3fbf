// The order of the fluid's step, and its memory.
#include "compute/fft.h"
#include "compute/graph.h"
#include "kernels.cu"
#include "scenes.h"
#include "sort.cu"

enum {
    STEPS_BETWEEN_SORTS = 50 // a sort takes over half as long as a step
};

// Pressure and viscosity: a transform, a pass over the waves, and a transform back. On a GPU that
// is five short kernels, so they are launched as one graph.
typedef struct projection {
    compute_graph graph;
    compute_fft *forward;
    compute_fft *inverse;
    fluid_vector *from;
    fluid_waves waves; // the result goes to its values
} projection;

typedef struct fluid {
    compute_device *device;
    fluid_settings settings;
    fluid_stirrer stirrer;
    fluid_step step;
    double longest_step;
    void *block;          // all the arrays
    void *host_block;     // the scene is made here, and then this is freed
    projection to_middle; // not in the classic preset
    projection to_velocity;

    // In the classic preset.
    fluid_sort sort;
    compute_scan scan; // of the sort's patches
    int steps_unsorted;
} fluid;

// ---- Projecting ---------------------------------------------------------------------------------

static bool queue_projection(void *user, void *to) {
    const projection *self = user;
    const compute_device *device = self->graph.device;
    const int size = self->waves.size;
    return compute_fft_run(device, self->forward, self->from, to) &&
           COMPUTE_RUN(device, fluid_project_waves, &self->waves, size, size / 2 + 1) &&
           compute_fft_run(device, self->inverse, to, to);
}

static bool project(projection *self) {
    return compute_graph_run(&self->graph, self->waves.values);
}

static void plan_projection(projection *self, compute_device *device, int size) {
    self->graph = (compute_graph){device, queue_projection, self};
    self->forward = compute_fft_plan(
        device, (compute_fft_shape){COMPUTE_FFT_COMPLEX_FORWARD, size, size, 1, size});
    self->inverse = compute_fft_plan(
        device, (compute_fft_shape){COMPUTE_FFT_COMPLEX_INVERSE, size, size, 1, size});
}

// ---- Sorting the tracers ------------------------------------------------------------------------

static void allocate_sort(fluid *self) {
    compute_device *device = self->device;
    const size_t count = fluid_tracer_count(&self->settings);
    self->scan = compute_scan_allocate(device, (int)count / (FLUID_PATCH_SIDE * FLUID_PATCH_SIDE));
    self->sort = (fluid_sort){(int)self->settings.size, self->scan.counts};
    self->sort.next_tracers = compute_allocate(device, count * sizeof(fluid_tracer));
    self->sort.names = compute_allocate(device, count * sizeof(uint32_t));
    self->sort.next_names = compute_allocate(device, count * sizeof(uint32_t));
    self->sort.stripes = compute_allocate(device, count);
}

static bool sort_tracers(fluid *self) {
    const compute_device *device = self->device;
    fluid_sort sort = self->sort;
    sort.tracers = self->step.tracers;
    sort.tickets = (uint32_t *)self->step.carried; // which holds nothing between steps
    sort.list = sort.tickets + self->step.tracer_count;
    self->step.tracers = sort.next_tracers, self->sort.next_tracers = sort.tracers;
    self->sort.names = sort.next_names, self->sort.next_names = sort.names;
    self->steps_unsorted = 0;
    return compute_scan_clear(device, &self->scan) &&
           COMPUTE_RUN(device, fluid_count_tracers, &sort, sort.size, sort.size) &&
           compute_scan_add_up(device, &self->scan) &&
           COMPUTE_RUN(device, fluid_list_tracers, &sort, sort.size, sort.size) &&
           COMPUTE_RUN(device, fluid_move_tracers, &sort, sort.size, sort.size);
}

// ---- Starting -----------------------------------------------------------------------------------

static size_t block_bytes(const fluid_settings *settings) {
    const size_t fields = settings->preset == FLUID_PRESET_CLASSIC ? 2 : 3;
    return fields * fluid_cells(settings) * sizeof(fluid_vector) +
           2 * fluid_dye_cells(settings) * sizeof(fluid_dye) +
           fluid_tracer_count(settings) * sizeof(fluid_tracer) + sizeof(float);
}

static fluid_step lay_out(const fluid_settings *settings, void *block) {
    const size_t cells = fluid_cells(settings);
    fluid_step step = {(int)settings->size, (int)fluid_tracer_count(settings),
                       FLUID_BOX / (float)settings->size, .tracers = block};
    step.velocity = (fluid_vector *)(step.tracers + step.tracer_count);
    step.carried = step.velocity + cells;
    step.next_diffusion = (float *)(step.carried + cells);
    if (settings->preset != FLUID_PRESET_CLASSIC) {
        step.middle = step.carried + cells;
        step.dye = (fluid_dye *)(step.middle + cells);
        step.next_dye = step.dye + cells;
        step.next_diffusion = (float *)(step.next_dye + cells);
    }
    return step;
}

static void allocate(void *solver, compute_device *device, const demo_setup *setup) {
    fluid *self = solver;
    const fluid_settings *settings = setup->settings;
    *self = (fluid){device, *settings, fluid_stirrer_from(setup->seed)};
    self->block = compute_allocate(device, block_bytes(settings));
    self->host_block = compute_allocate_host(device, block_bytes(settings));
    if (settings->preset == FLUID_PRESET_CLASSIC)
        allocate_sort(self);
    else
        plan_projection(&self->to_middle, device, (int)settings->size);
    plan_projection(&self->to_velocity, device, (int)settings->size);
}

static bool start(void *solver, const demo_setup *setup) {
    fluid *self = solver;
    const fluid_step step = self->step = lay_out(&self->settings, self->block);
    self->step.stripes = self->sort.stripes;
    self->to_middle.from = step.carried;
    self->to_middle.waves = (fluid_waves){step.size, step.middle, step.next_diffusion, 0.5F};
    // The classic step sets its own two arrays.
    self->to_velocity.from = step.middle;
    self->to_velocity.waves =
        (fluid_waves){step.size, step.velocity, step.next_diffusion, step.middle ? 0 : 1};

    const size_t bytes = block_bytes(&self->settings);
    const fluid_step host = lay_out(&self->settings, self->host_block);
    memset(self->host_block, 0, bytes);
    fluid_set_scene(self->settings.scene, setup->seed, &host);
    const bool copied = compute_copy(self->device, self->block, self->host_block, bytes);
    compute_release(self->device, self->host_block);
    return copied && (!self->sort.names || COMPUTE_RUN(self->device, fluid_name_tracers,
                                                       &self->sort, step.size, step.size));
}

// ---- Stepping -----------------------------------------------------------------------------------

// Zehnder, Narain and Thomaszewski's advection and reflection, which is second order in time.
static bool step_by_reflection(fluid *self) {
    const compute_device *device = self->device;
    fluid_step *step = &self->step;
    const int size = step->size;
    const bool stepped =
        COMPUTE_RUN(device, fluid_first_half, step, size, size) && project(&self->to_middle) &&
        COMPUTE_RUN(device, fluid_middle, step, size, size) &&
        COMPUTE_RUN(device, fluid_carry_tracers, step, size, step->tracer_count / size) &&
        COMPUTE_RUN(device, fluid_second_half, step, size, size) && project(&self->to_velocity);
    fluid_dye *const spare = step->dye;
    step->dye = step->next_dye;
    step->next_dye = spare;
    return stepped;
}

// The two fields take turns as the velocity. So the projection works in place, and only one of them
// has to fit the GPU's cache.
static bool step_classically(fluid *self) {
    fluid_step *step = &self->step;
    if ((++self->steps_unsorted == STEPS_BETWEEN_SORTS && !sort_tracers(self)) ||
        !COMPUTE_RUN(self->device, fluid_classic, step, step->size, step->size))
        return false;
    fluid_vector *const spare = step->velocity;
    step->velocity = self->to_velocity.from = self->to_velocity.waves.values = step->carried;
    step->carried = spare;
    return project(&self->to_velocity);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    fluid *self = solver;
    const fluid_settings *settings = &self->settings;
    const int size = self->step.size;
    const bool stirs = settings->scene == FLUID_STIR;
    self->step.frame = frame->data;
    if (dt == 0)
        return COMPUTE_RUN(self->device, fluid_show, &self->step, size, size);

    self->longest_step = fmax(self->longest_step, dt);
    self->step.dt = (float)dt;
    self->step.diffusion = (float)(settings->viscosity * dt);
    self->step.dye_left = stirs ? (float)exp(-settings->fading * dt) : 1;
    if (!self->device->on_gpu)
        *self->step.next_diffusion = self->step.diffusion;
    fluid_stir(&self->stirrer, dt, stirs ? settings->stirring : 0, self->step.brushes);
    return settings->preset == FLUID_PRESET_CLASSIC ? step_classically(self)
                                                    : step_by_reflection(self);
}

static bool tune(void *solver, const demo_setup *setup) {
    ((fluid *)solver)->settings = *(const fluid_settings *)setup->settings;
    return true;
}

static void steer(void *solver, demo_pointer pointer) {
    fluid_stirrer *stirrer = &((fluid *)solver)->stirrer;
    const ferry_point at = pointer.at;
    stirrer->touched |= pointer.down;
    if (pointer.down)
        stirrer->hand = (fluid_vector){(at.x + 0.5F) * FLUID_BOX, (at.y + 0.5F) * FLUID_BOX};
}

// ---- Reading the state --------------------------------------------------------------------------

// Gives host memory for the caller to release, or NULL.
static void *fetch(compute_device *device, const void *array, size_t bytes) {
    void *copy = compute_allocate_host(device, bytes);
    if (copy && compute_copy(device, copy, array, bytes))
        return copy;
    compute_release(device, copy);
    return NULL;
}

// In the order that they started in. A sine does not jump where a tracer wraps round.
static bool read_tracers(const fluid *self, compute_device *device, float *sines) {
    const size_t count = (size_t)self->step.tracer_count;
    fluid_tracer *tracers = fetch(device, self->step.tracers, count * sizeof *tracers);
    uint32_t *names =
        self->sort.names ? fetch(device, self->sort.names, count * sizeof *names) : NULL;
    const bool copied = tracers && (names || !self->sort.names);
    for (size_t i = 0; copied && i < count; i++) {
        const size_t name = names ? names[i] : i;
        sines[2 * name] = (float)sin(M_PI * 0x1p-31 * tracers[i].x);
        sines[2 * name + 1] = (float)sin(M_PI * 0x1p-31 * tracers[i].y);
    }
    compute_release(device, tracers);
    compute_release(device, names);
    return copied;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const fluid *self = solver;
    const fluid_step *step = &self->step;
    const size_t cells = fluid_cells(&self->settings), dye_cells = fluid_dye_cells(&self->settings);
    fluid_vector *velocity = fetch(frame->device, step->velocity, cells * sizeof *velocity);
    if (!velocity)
        return false;
    for (size_t i = 0; i < cells; i++)
        state[i] = velocity[i].x, state[cells + i] = velocity[i].y;
    compute_release(frame->device, velocity);
    return (!step->dye || compute_copy(frame->device, state + 2 * cells, step->dye,
                                       dye_cells * sizeof *step->dye)) &&
           read_tracers(self, frame->device, state + 2 * cells + 4 * dye_cells);
}

// Advection only interpolates, so a step that is too long does not blow up. It gives a calm flow
// that is wrong, and so the step itself is judged. Every scene's eddies turn in about a second.
static demo_verdict check(void *solver) {
    const fluid *self = solver;
    const size_t velocity_bytes = fluid_cells(&self->settings) * sizeof(fluid_vector),
                 dye_bytes = fluid_dye_cells(&self->settings) * sizeof(fluid_dye);
    demo_verdict verdict = demo_check_finite(self->device, self->step.velocity, velocity_bytes);
    if (verdict == DEMO_SOUND)
        verdict = demo_check_finite(self->device, self->step.dye, dye_bytes);
    if (verdict != DEMO_SOUND)
        return verdict;
    verdict = demo_verdict_of(self->longest_step, 0.1, 0.5);
    if (verdict != DEMO_SOUND)
        ferry_say(
            "the result is %s: steps of %g s are too long to follow the eddies; try --dt 1/20",
            demo_verdict_name(verdict), self->longest_step);
    return verdict;
}

const demo_solver fluid_solver = {sizeof(fluid),  allocate,       start,
                                  step,           read_state,     .tune = tune,
                                  .steer = steer, .check = check, .tolerance_per_step = 1e-6};
