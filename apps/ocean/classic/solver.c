// The classic ocean's step: spectrum, inverse FFT, slopes. A GPU launches a step as one graph,
// which ends with the next step's spectrum. Only a step of another length has to make its own.
#include "compute/fft.h"
#include "compute/graph.h"
#include "kernels.cu"
#include "sea.h"

typedef struct classic {
    compute_device *device;
    classic_grids grids;
    size_t cells;
    float *heights; // for the CPU, which may not read a frame. A GPU's FFT writes into the frame
    compute_fft *inverse;
    compute_graph graph;
    classic_clock clock;    // of the last step
    bool has_next_spectrum; // a GPU has made it, for another step of that length
} classic;

classic_patch classic_patch_from(const ocean_settings *settings, uint32_t seed) {
    const double radians = settings->direction * M_PI / 180;
    return (classic_patch){
        .size = (int)settings->size,
        .seed = seed,
        .wind_speed = (float)settings->wind,
        .wind_x = (float)cos(radians),
        .wind_z = (float)sin(radians),
    };
}

static void allocate(void *solver, compute_device *device, const demo_setup *setup) {
    classic *self = solver;
    const classic_patch patch = classic_patch_from(setup->settings, setup->seed);
    const int size = patch.size, pitch = compute_half_plane_pitch(size);
    *self = (classic){device, {patch, pitch}, (size_t)(size * pitch)};
    self->grids.spectrum = compute_allocate(device, self->cells * sizeof(compute_complex));
    if (device->on_gpu) {
        self->grids.clocks = compute_allocate(device, (size_t)(size * size / CLASSIC_BLOCK_POINTS) *
                                                          sizeof(classic_clock));
    } else {
        self->grids.waves = compute_allocate(device, self->cells * sizeof(ocean_wave));
        self->heights = compute_allocate(device, (size_t)(size * size) * sizeof(float));
    }
    self->inverse =
        compute_fft_plan(device, (compute_fft_shape){COMPUTE_FFT_TO_REAL_PLANES, size, size, 1,
                                                     pitch, .by_columns = device->on_gpu});
}

static bool queue_step(void *solver, void *frame) {
    const classic *self = solver;
    float *heights = self->heights ? self->heights : frame;
    return compute_fft_run(self->device, self->inverse, self->grids.spectrum, heights) &&
           COMPUTE_RUN(self->device, classic_slopes, &self->grids, heights, frame);
}

static bool start(void *solver, const demo_setup *setup) {
    (void)setup;
    classic *self = solver;
    const classic_grids *grids = &self->grids;
    self->graph = (compute_graph){self->device, queue_step, self};
    if (grids->waves)
        classic_make_waves(grids);
    return compute_clear(self->device, grids->spectrum, self->cells * sizeof *grids->spectrum);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    classic *self = solver;
    const uint64_t stride = ocean_ticks(dt, CLASSIC_LOOP_SECONDS);
    const bool has_spectrum = self->has_next_spectrum && stride == self->clock.stride;
    self->clock = (classic_clock){self->clock.time + stride, stride};
    self->has_next_spectrum = self->device->on_gpu;
    return (has_spectrum ||
            COMPUTE_RUN(self->device, classic_spectrum, &self->grids, self->clock)) &&
           compute_graph_run(&self->graph, frame->data);
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    return demo_copy_frame(&classic_solver, solver, frame, state);
}

// The heights have left with the frame, but they are only a sum of these waves. A GPU keeps none,
// and has only their next spectrum.
static demo_verdict check(void *solver) {
    const classic *self = solver;
    const classic_grids *grids = &self->grids;
    const demo_verdict finite =
        grids->waves
            ? demo_check_finite(self->device, grids->waves, self->cells * sizeof *grids->waves)
            : demo_check_finite(self->device, grids->spectrum,
                                self->cells * sizeof *grids->spectrum);
    if (finite != DEMO_SOUND || self->grids.patch.wind_speed <= 20)
        return finite;
    ferry_say(
        "the result is doubtful: this wind's waves outgrow the classic patch, so they are too "
        "low; try --wind 20 or less, or another --preset");
    return DEMO_DOUBTFUL;
}

const demo_solver classic_solver = {sizeof(classic), allocate,      start, step,
                                    read_state,      .check = check};
