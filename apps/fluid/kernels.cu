// The stages of a step, one cell at a time. C and CUDA both compile this; solver.c has their order.
//
// A frame is the tracers, as two 16-bit fractions of the box each, and then the dye, as size x size
// texels of four half floats. In place of dye, the classic preset has a byte of colour a tracer.
#include "compute/stage.h"
#include "step.h"

COMPUTE_ELEMENT float fluid_cells_per_speed(const fluid_step *step) {
    return step->dt * (float)step->size * (1 / FLUID_BOX);
}

// The shorter way round the box.
COMPUTE_ELEMENT float fluid_apart(int cell, float cell_side, float brush) {
    const float apart = (float)cell * cell_side - brush;
    return apart - FLUID_BOX * (float)compute_floor(apart * (1 / FLUID_BOX) + 0.5F);
}

COMPUTE_ELEMENT float fluid_grip(const fluid_step *step, const fluid_brush *brush, int x, int y) {
    float dy = fluid_apart(y, step->cell_side, brush->at.y);
#ifdef __CUDA_ARCH__
    // Most rows are far from every brush. A CPU does better with no branch among its vectors.
    if (brush->grip == 0 || fabsf(dy) > FLUID_BRUSH_RADIUS + fabsf(brush->stroke.y))
        return 0;
#endif
    float dx = fluid_apart(x, step->cell_side, brush->at.x);
    const float along =
        compute_clamp((dx * brush->stroke.x + dy * brush->stroke.y) * brush->per_stroke2, -1, 1);
    dx -= along * brush->stroke.x, dy -= along * brush->stroke.y;
    const float inside = compute_clamp(
        1 - (dx * dx + dy * dy) * (1 / (FLUID_BRUSH_RADIUS * FLUID_BRUSH_RADIUS)), 0, 1);
    return brush->grip * inside * inside;
}

COMPUTE_ELEMENT fluid_vector fluid_stirred(const fluid_step *step, int x, int y,
                                           fluid_vector velocity) {
    COMPUTE_UNROLL
    for (int i = 0; i < FLUID_BRUSHES; i++)
        velocity = fluid_mix(velocity, step->brushes[i].velocity,
                             fluid_grip(step, &step->brushes[i], x, y));
    return velocity;
}

// ---- Tracers and dye ----------------------------------------------------------------------------

COMPUTE_ELEMENT void fluid_show_tracer(const fluid_step *step, int i, fluid_tracer tracer) {
    const uint32_t halves = tracer.x >> 16U | (tracer.y & 0xffff0000U);
#ifdef __CUDA_ARCH__
    __stcs(step->frame + i, halves); // no kernel reads the frame, so the cache need not keep it
#else
    step->frame[i] = halves;
#endif
}

COMPUTE_ELEMENT void fluid_show_stripe(const fluid_step *step, int i, uint8_t stripe) {
    ((uint8_t *)(step->frame + step->tracer_count))[i] = stripe;
}

COMPUTE_ELEMENT uint32_t fluid_fraction_of_box(float length) {
    const float boxes = compute_clamp(length * (1 / FLUID_BOX), -0.49F, 0.49F);
    return (uint32_t)(int32_t)(boxes * 0x1p32F);
}

COMPUTE_ELEMENT fluid_tracer fluid_carried_tracer(const fluid_step *step, fluid_tracer tracer,
                                                  const fluid_vector *field, bool by_midpoint) {
    const uint64_t x = (uint64_t)tracer.x * (uint32_t)step->size,
                   y = (uint64_t)tracer.y * (uint32_t)step->size;
    const fluid_place at = {(int)(x >> 32U), (int)(y >> 32U), (float)(uint32_t)x * 0x1p-32F,
                            (float)(uint32_t)y * 0x1p-32F};
    fluid_vector velocity = fluid_linear(field, at, step->size);
    if (by_midpoint)
        velocity = fluid_linear(field, fluid_moved(at, velocity, fluid_cells_per_speed(step) / 2),
                                step->size);
    tracer.x += fluid_fraction_of_box(step->dt * velocity.x);
    tracer.y += fluid_fraction_of_box(step->dt * velocity.y);
    return tracer;
}

// A step passes over the tracers once, and they would push the velocities out of a GPU's cache.
COMPUTE_ELEMENT fluid_tracer fluid_tracer_at(const fluid_step *step, int i) {
#ifdef __CUDA_ARCH__
    const uint2 words = __ldcs((const uint2 *)step->tracers + i);
    return {words.x, words.y};
#else
    return step->tracers[i];
#endif
}

COMPUTE_ELEMENT void fluid_put_tracer(const fluid_step *step, int i, fluid_tracer tracer) {
#ifdef __CUDA_ARCH__
    __stcs((uint2 *)step->tracers + i, {tracer.x, tracer.y});
#else
    step->tracers[i] = tracer;
#endif
    fluid_show_tracer(step, i, tracer);
}

COMPUTE_ELEMENT void fluid_show_dye(const fluid_step *step, int cell, fluid_dye dye) {
    uint32_t *texel = step->frame + step->tracer_count + 2 * cell;
    texel[0] = compute_half(dye.red) | (uint32_t)compute_half(dye.green) << 16U;
    texel[1] = compute_half(dye.blue);
}

// A cubic overshoots at an edge, and there is no such thing as less than no dye. The floor is a
// little above 0 because a CPU is slow on denormal numbers.
COMPUTE_ELEMENT float fluid_faded(float amount, float left) {
    return compute_clamp(amount * left, 1e-12F, 4);
}

COMPUTE_ELEMENT void fluid_carry_dye(const fluid_step *step, int x, int y) {
    const int size = step->size;
    const fluid_dye was = fluid_cubic_dye(
        step->dye, fluid_origin(step->middle, x, y, fluid_cells_per_speed(step), size), size);
    fluid_dye dye = {fluid_faded(was.red, step->dye_left), fluid_faded(was.green, step->dye_left),
                     fluid_faded(was.blue, step->dye_left), 0};
    COMPUTE_UNROLL
    for (int i = 0; i < FLUID_BRUSHES; i++) {
        const fluid_brush *brush = &step->brushes[i];
        const float grip = fluid_grip(step, brush, x, y);
        dye.red += grip * (brush->red - dye.red);
        dye.green += grip * (brush->green - dye.green);
        dye.blue += grip * (brush->blue - dye.blue);
    }
    step->next_dye[y * size + x] = dye;
    fluid_show_dye(step, y * size + x, dye);
}

// ---- The stages ---------------------------------------------------------------------------------

// For the projection that follows. On the CPU the solver stores it itself.
COMPUTE_ELEMENT void fluid_pass_on_diffusion(const fluid_step *step, int x, int y) {
#ifdef __CUDA_ARCH__
    if (x == 0 && y == 0)
        *step->next_diffusion = step->diffusion;
#else
    (void)step, (void)x, (void)y;
#endif
}

// Stam's step: each cell takes the velocity from straight back along its own.
//
// All is read before anything is written. A compiler moves no load ahead of a store that might
// change it, so otherwise a thread would wait for each load in turn.
COMPUTE_ELEMENT void fluid_classic(const fluid_step *step, int x, int row) {
    // Last rows first: the FFT wrote those last, so they are still in the cache.
    const int y = step->size - 1 - row, cell = y * step->size + x;
    const uint8_t stripe = step->stripes[cell];
    const fluid_place here = {x, y, 0, 0};
    const fluid_place origin =
        fluid_moved(here, fluid_at(step->velocity, cell), -fluid_cells_per_speed(step));
    const fluid_tracer tracer =
        fluid_carried_tracer(step, fluid_tracer_at(step, cell), step->velocity, false);
    const fluid_vector velocity = fluid_linear(step->velocity, origin, step->size);
    fluid_put(step->carried, cell, fluid_stirred(step, x, y, velocity));
    fluid_put_tracer(step, cell, tracer);
    fluid_show_stripe(step, cell, stripe);
    fluid_pass_on_diffusion(step, x, y);
}
COMPUTE_EACH(fluid_classic, fluid_step)

// `field`, as the velocity would carry it in half a step.
COMPUTE_ELEMENT fluid_vector fluid_half_carried(const fluid_step *step, const fluid_vector *field,
                                                int x, int y) {
    return fluid_cubic(
        field, fluid_origin(step->velocity, x, y, fluid_cells_per_speed(step) / 2, step->size),
        step->size);
}

COMPUTE_ELEMENT void fluid_first_half(const fluid_step *step, int x, int y) {
    fluid_put(step->carried, y * step->size + x, fluid_half_carried(step, step->velocity, x, y));
    fluid_pass_on_diffusion(step, x, y);
}
COMPUTE_EACH(fluid_first_half, fluid_step)

// Projecting throws energy away, in proportion to dt. Going as far again past the projection is a
// reflection, which keeps it, and gives the second half of the step its pressure in advance. It
// doubles the viscosity's effect too, so that projection took half. The velocity that carries the
// second half is extrapolated in the same way, to the step's end.
COMPUTE_ELEMENT void fluid_middle(const fluid_step *step, int x, int y) {
    const int cell = y * step->size + x;
    const fluid_vector middle = fluid_at(step->middle, cell);
    fluid_put(step->carried, cell, fluid_mix(fluid_at(step->carried, cell), middle, 2));
    fluid_put(step->velocity, cell, fluid_mix(fluid_at(step->velocity, cell), middle, 2));
    fluid_carry_dye(step, x, y);
}
COMPUTE_EACH(fluid_middle, fluid_step)

// They count as rows of `size`.
COMPUTE_ELEMENT void fluid_carry_tracers(const fluid_step *step, int x, int y) {
    const int i = y * step->size + x;
    fluid_put_tracer(step, i,
                     fluid_carried_tracer(step, fluid_tracer_at(step, i), step->middle, true));
}
COMPUTE_EACH(fluid_carry_tracers, fluid_step)

COMPUTE_ELEMENT void fluid_second_half(const fluid_step *step, int x, int y) {
    fluid_put(step->middle, y * step->size + x,
              fluid_stirred(step, x, y, fluid_half_carried(step, step->carried, x, y)));
}
COMPUTE_EACH(fluid_second_half, fluid_step)

// Only the frame.
COMPUTE_ELEMENT void fluid_show(const fluid_step *step, int x, int y) {
    const int cell = y * step->size + x;
    if (cell < step->tracer_count)
        fluid_show_tracer(step, cell, step->tracers[cell]);
    if (step->dye)
        fluid_show_dye(step, cell, step->dye[cell]);
    else
        fluid_show_stripe(step, cell, step->stripes[cell]);
}
COMPUTE_EACH(fluid_show, fluid_step)

// flow.h has the projection of one wave.
COMPUTE_EACH(fluid_project_waves, fluid_waves)
