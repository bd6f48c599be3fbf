#include "solver.h"

#include <stdlib.h>

#include "scenes.h"
#include "stirrer.h"

typedef struct simulation {
    const fluid_engine *engine;
    fluid_settings settings;
    fluid_stirrer stirrer;
    fluid_step step;
    void *block; // all the arrays
    fluid_projector to_middle;
    fluid_projector to_velocity;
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
    const fluid_engine *engine = self->engine;
    fluid_step *step = &self->step;
    const bool stepped = engine->do_stage(step, FLUID_FIRST_HALF, stream) &&
                         engine->project(&self->to_middle, stream) &&
                         engine->do_stage(step, FLUID_MIDDLE, stream) &&
                         engine->do_stage(step, FLUID_SECOND_HALF, stream) &&
                         engine->project(&self->to_velocity, stream);
    fluid_dye *const spare = step->dye;
    step->dye = step->next_dye;
    step->next_dye = spare;
    return stepped;
}

static bool step(void *solver, double dt, demo_frame *frame) {
    simulation *self = solver;
    const fluid_settings *settings = &self->settings;
    const bool stirs = settings->scene == FLUID_STIR;
    self->step.frame = frame->data;
    if (dt == 0)
        return self->engine->do_stage(&self->step, FLUID_SHOW, frame->stream);

    self->step.dt = (float)dt;
    self->step.diffusion = (float)(settings->viscosity * dt);
    self->step.dye_left = stirs ? (float)exp(-settings->fading * dt) : 1;
    self->step.brush_count =
        fluid_stir(&self->stirrer, dt, stirs ? settings->stirring : 0, self->step.brushes);
    if (settings->preset != FLUID_PRESET_CLASSIC)
        return step_by_reflection(self, frame->stream);
    return self->engine->do_stage(&self->step, FLUID_CLASSIC, frame->stream) &&
           self->engine->project(&self->to_velocity, frame->stream);
}

static bool tune(void *solver, const void *settings, ferry_stream stream) {
    (void)stream;
    ((simulation *)solver)->settings = *(const fluid_settings *)settings;
    return true;
}

// The box is as wide as the picture's longer side.
static void touch(void *solver, demo_touch mouse) {
    const demo_point at = mouse.at;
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
        tracers && self->engine->processor->copy(tracers, self->block, bytes, frame->stream) &&
        (!step->dye || self->engine->processor->copy(state + 2 * cells, step->dye,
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

static bool set_scene(const simulation *self, uint32_t seed, ferry_stream stream) {
    const size_t bytes = block_bytes(&self->settings);
    void *block = demo_processor_cpu.allocate(bytes);
    if (!block)
        return false;
    memset(block, 0, bytes);
    const fluid_step host = lay_out(&self->settings, block);
    fluid_set_scene(self->settings.scene, seed, &host);
    const bool copied = self->engine->processor->copy(self->block, block, bytes, stream);
    free(block);
    return copied;
}

// ---- Making -------------------------------------------------------------------------------------

static bool plan(const demo_fft *fft, fluid_projector *projector, const fluid_step *step,
                 fluid_vector *from, fluid_vector *to) {
    demo_fft_shape shape = {DEMO_FFT_COMPLEX_FORWARD, step->size, step->size, 1, step->size};
    *projector =
        (fluid_projector){step->size, from, to, step->next_diffusion, fft->create(shape, from, to)};
    shape.kind = DEMO_FFT_COMPLEX_INVERSE;
    projector->inverse = projector->forward ? fft->create(shape, to, to) : NULL;
    return projector->inverse != NULL;
}

static bool plan_projections(simulation *self) {
    const demo_fft *fft = self->engine->fft;
    const fluid_step *step = &self->step;
    if (!step->middle)
        return plan(fft, &self->to_velocity, step, step->carried, step->velocity);
    return plan(fft, &self->to_middle, step, step->carried, step->middle) &&
           plan(fft, &self->to_velocity, step, step->middle, step->velocity);
}

static void destroy(void *solver) {
    simulation *self = solver;
    fluid_projector *const projectors[] = {&self->to_middle, &self->to_velocity};
    for (int i = 0; i < 2; i++) {
        if (projectors[i]->graphs)
            self->engine->forget(projectors[i]);
        self->engine->fft->destroy(projectors[i]->forward);
        self->engine->fft->destroy(projectors[i]->inverse);
    }
    self->engine->processor->release(self->block);
    free(self);
}

static void *create(const void *fields, uint32_t seed, ferry_stream stream) {
    const fluid_settings *settings = fields;
    const fluid_engine *cuda = DEMO_IF_CUDA(&fluid_engine_cuda);
    const fluid_engine *engine = stream && cuda ? cuda : &fluid_engine_cpu;
    simulation *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (simulation){engine, *settings, fluid_stirrer_from(seed),
                         .block = engine->processor->allocate(block_bytes(settings))};
    if (self->block) {
        self->step = lay_out(settings, self->block);
        if (plan_projections(self) && set_scene(self, seed, stream))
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
    .tune = tune,
    .touch = touch,
};
