// The order of the fluid's step, and its memory.
#include <stdlib.h>

#include "compute/each.h"
#include "projector.h"
#include "scenes.h"
#include "stirrer.h"

DEMO_EACH(fluid_classic, fluid_step)
DEMO_EACH(fluid_first_half, fluid_step)
DEMO_EACH(fluid_middle, fluid_step)
DEMO_EACH(fluid_carry_tracers, fluid_step)
DEMO_EACH(fluid_second_half, fluid_step)
DEMO_EACH(fluid_show, fluid_step)

typedef struct simulation {
    const demo_processor *processor;
    fluid_settings settings;
    fluid_stirrer stirrer;
    fluid_step step;
    double longest_step;
    void *block; // all the arrays
    fluid_projector *to_middle;
    fluid_projector *to_velocity;
} simulation;

static size_t block_bytes(const fluid_settings *settings) {
    const size_t fields = settings->preset == FLUID_PRESET_CLASSIC ? 2 : 3;
    return fields * fluid_cells(settings) * sizeof(fluid_vector) +
           2 * fluid_dye_cells(settings) * sizeof(fluid_dye) +
           fluid_tracer_count(settings) * sizeof(fluid_tracer) + sizeof(float);
}

// The projections' work areas are about as large as a field each.
static size_t footprint(const void *settings) {
    return block_bytes(settings) + 4 * fluid_cells(settings) * sizeof(fluid_vector);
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

// ---- Stepping -----------------------------------------------------------------------------------

// Zehnder, Narain and Thomaszewski's advection and reflection, which is second order in time.
static bool step_by_reflection(simulation *self, ferry_stream stream) {
    fluid_step *step = &self->step;
    const int size = step->size;
    const bool stepped = each_fluid_first_half(step, size, size, stream) &&
                         fluid_project(self->to_middle, stream) &&
                         each_fluid_middle(step, size, size, stream) &&
                         each_fluid_carry_tracers(step, size, step->tracer_count / size, stream) &&
                         each_fluid_second_half(step, size, size, stream) &&
                         fluid_project(self->to_velocity, stream);
    fluid_dye *const spare = step->dye;
    step->dye = step->next_dye;
    step->next_dye = spare;
    return stepped;
}

static bool step(void *solver, double dt, demo_frame *frame) {
    simulation *self = solver;
    const fluid_settings *settings = &self->settings;
    const int size = self->step.size;
    const bool stirs = settings->scene == FLUID_STIR;
    self->step.frame = frame->data;
    if (dt == 0)
        return each_fluid_show(&self->step, size, size, frame->stream);

    self->longest_step = fmax(self->longest_step, dt);
    self->step.dt = (float)dt;
    self->step.diffusion = (float)(settings->viscosity * dt);
    self->step.dye_left = stirs ? (float)exp(-settings->fading * dt) : 1;
    if (!frame->stream)
        *self->step.next_diffusion = self->step.diffusion;
    fluid_stir(&self->stirrer, dt, stirs ? settings->stirring : 0, self->step.brushes);
    if (settings->preset != FLUID_PRESET_CLASSIC)
        return step_by_reflection(self, frame->stream);
    return each_fluid_classic(&self->step, size, size, frame->stream) &&
           fluid_project(self->to_velocity, frame->stream);
}

static bool tune(void *solver, const void *settings, ferry_stream stream) {
    (void)stream;
    ((simulation *)solver)->settings = *(const fluid_settings *)settings;
    return true;
}

static void touch(void *solver, demo_touch mouse) {
    const ferry_point at = mouse.at;
    if (mouse.down)
        fluid_touch(&((simulation *)solver)->stirrer,
                    (fluid_vector){(at.x + 0.5F) * FLUID_BOX, (at.y + 0.5F) * FLUID_BOX});
}

// ---- To and from the host -----------------------------------------------------------------------

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const simulation *self = solver;
    const fluid_step *step = &self->step;
    const size_t cells = fluid_cells(&self->settings), dye_cells = fluid_dye_cells(&self->settings);
    const size_t bytes = (size_t)((char *)step->carried - (char *)self->block);
    fluid_tracer *tracers = demo_processor_cpu.allocate(bytes);
    const bool copied =
        tracers && self->processor->copy(tracers, self->block, bytes, frame->stream) &&
        (!step->dye || self->processor->copy(state + 2 * cells, step->dye,
                                             dye_cells * sizeof *step->dye, frame->stream));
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
    free(tracers);
    return copied;
}

// Advection only interpolates, so a step that is too long does not blow up. It gives a calm flow
// that is wrong, and so the step itself is judged. Every scene's eddies turn in about a second.
static demo_verdict check(void *solver, ferry_stream stream) {
    const simulation *self = solver;
    const size_t velocity_bytes = fluid_cells(&self->settings) * sizeof(fluid_vector),
                 dye_bytes = fluid_dye_cells(&self->settings) * sizeof(fluid_dye);
    demo_verdict verdict = demo_check_finite(self->step.velocity, velocity_bytes, stream);
    if (verdict == DEMO_SOUND)
        verdict = demo_check_finite(self->step.dye, dye_bytes, stream);
    if (verdict != DEMO_SOUND)
        return verdict;
    verdict = demo_verdict_of(self->longest_step, 0.1, 0.5);
    if (verdict != DEMO_SOUND)
        ferry_say(
            "the result is %s: steps of %g s are too long to follow the eddies; try --dt 1/20",
            demo_verdict_name(verdict), self->longest_step);
    return verdict;
}

static bool set_scene(const simulation *self, uint32_t seed, ferry_stream stream) {
    const size_t bytes = block_bytes(&self->settings);
    void *block = demo_processor_cpu.allocate(bytes);
    if (!block)
        return false;
    memset(block, 0, bytes);
    const fluid_step host = lay_out(&self->settings, block);
    fluid_set_scene(self->settings.scene, seed, &host);
    const bool copied = self->processor->copy(self->block, block, bytes, stream);
    free(block);
    return copied;
}

// ---- Making -------------------------------------------------------------------------------------

static bool plan_projections(simulation *self, ferry_stream stream) {
    const fluid_step *step = &self->step;
    fluid_waves last = {step->size, step->velocity, step->next_diffusion, step->middle ? 0 : 1};
    if (step->middle) {
        const fluid_waves first = {step->size, step->middle, step->next_diffusion, 0.5F};
        self->to_middle = fluid_projector_create(step->carried, first, stream);
        if (!self->to_middle)
            return false;
    }
    self->to_velocity =
        fluid_projector_create(step->middle ? step->middle : step->carried, last, stream);
    return self->to_velocity != NULL;
}

static void destroy(void *solver) {
    simulation *self = solver;
    fluid_projector_destroy(self->to_middle);
    fluid_projector_destroy(self->to_velocity);
    self->processor->release(self->block);
    free(self);
}

static void *create(const void *fields, uint32_t seed, ferry_stream stream) {
    const fluid_settings *settings = fields;
    const demo_processor *processor = demo_processor_of(stream);
    simulation *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (simulation){processor, *settings, fluid_stirrer_from(seed),
                         .block = processor->allocate(block_bytes(settings))};
    if (self->block) {
        self->step = lay_out(settings, self->block);
        if (plan_projections(self, stream) && set_scene(self, seed, stream))
            return self;
    }
    destroy(self);
    return NULL;
}

const demo_solver fluid_solver = {
    .obstacle = DEMO_IF_CUDA(demo_cufft_load),
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
    .tune = tune,
    .touch = touch,
};
