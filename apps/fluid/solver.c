// The order of the fluid's step, and its memory.
#include "compute/fft.h"
#include "compute/graph.h"
#include "kernels.cu"
#include "scenes.h"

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
    if (settings->preset != FLUID_PRESET_CLASSIC)
        plan_projection(&self->to_middle, device, (int)settings->size);
    plan_projection(&self->to_velocity, device, (int)settings->size);
}

static bool start(void *solver, const demo_setup *setup) {
    fluid *self = solver;
    const fluid_step step = self->step = lay_out(&self->settings, self->block);
    self->to_middle.from = step.carried;
    self->to_middle.waves = (fluid_waves){step.size, step.middle, step.next_diffusion, 0.5F};
    self->to_velocity.from = step.middle ? step.middle : step.carried;
    self->to_velocity.waves =
        (fluid_waves){step.size, step.velocity, step.next_diffusion, step.middle ? 0 : 1};

    const size_t bytes = block_bytes(&self->settings);
    const fluid_step host = lay_out(&self->settings, self->host_block);
    memset(self->host_block, 0, bytes);
    fluid_set_scene(self->settings.scene, setup->seed, &host);
    const bool copied = compute_copy(self->device, self->block, self->host_block, bytes);
    compute_release(self->device, self->host_block);
    return copied;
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
    if (settings->preset != FLUID_PRESET_CLASSIC)
        return step_by_reflection(self);
    return COMPUTE_RUN(self->device, fluid_classic, &self->step, size, size) &&
           project(&self->to_velocity);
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

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const fluid *self = solver;
    const fluid_step *step = &self->step;
    const size_t cells = fluid_cells(&self->settings), dye_cells = fluid_dye_cells(&self->settings);
    // The block begins with the tracers and the velocity.
    const size_t bytes = (size_t)((char *)step->carried - (char *)self->block);
    fluid_tracer *tracers = compute_allocate_host(frame->device, bytes);
    const bool copied = tracers && compute_copy(frame->device, tracers, self->block, bytes) &&
                        (!step->dye || compute_copy(frame->device, state + 2 * cells, step->dye,
                                                    dye_cells * sizeof *step->dye));
    if (copied) {
        const fluid_vector *velocity = (const fluid_vector *)(tracers + step->tracer_count);
        for (size_t i = 0; i < cells; i++)
            state[i] = velocity[i].x, state[cells + i] = velocity[i].y;
        // A sine does not jump where a tracer wraps round.
        float *sines = state + 2 * cells + 4 * dye_cells;
        for (int i = 0; i < step->tracer_count; i++) {
            *sines++ = (float)sin(M_PI * 0x1p-31 * tracers[i].x);
            *sines++ = (float)sin(M_PI * 0x1p-31 * tracers[i].y);
        }
    }
    compute_release(frame->device, tracers);
    return copied;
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
