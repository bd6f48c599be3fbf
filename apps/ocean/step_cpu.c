// The ocean's step on the CPU, with FFTW and OpenMP: spectra, inverse FFTs, surface.
#include <string.h>

#include "demo/compute/fft.h"
#include "sea.h"

typedef struct cpu_ocean {
    ocean_sea sea;
    uint64_t now;
    size_t cells;           // in the half planes of all the cascades
    ocean_train *trains;    // [cascade][row][nx]
    ocean_complex *spectra; // [field][cascade][row][nx]
    float *state;
    size_t state_bytes;
    void *plan;
} cpu_ocean;

static size_t count_cells(const ocean_settings *settings) {
    return (size_t)(OCEAN_CASCADES * settings->size * (settings->size / 2 + 1));
}

static size_t footprint(const void *settings) {
    return count_cells(settings) * (sizeof(ocean_train) + OCEAN_FIELDS * sizeof(ocean_complex)) +
           ocean_state_floats(settings) * sizeof(float);
}

static bool tune(void *solver, const void *settings, ferry_stream stream) {
    (void)stream;
    cpu_ocean *ocean = solver;
    ocean->sea = ocean_sea_from(settings, ocean->sea.seed);
    const int size = ocean->sea.size, pitch = size / 2 + 1;
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < OCEAN_CASCADES * size; row++)
        for (int nx = 0; nx < pitch; nx++)
            ocean_tune_train(&ocean->sea, ocean_cell_at(nx, row, size), ocean->now,
                             &ocean->trains[row * pitch + nx]);
    return true;
}

static void make_spectra(const cpu_ocean *ocean) {
    const ocean_sea sea = ocean->sea;
    const int pitch = sea.size / 2 + 1;
#pragma omp parallel for
    for (int row = 0; row < OCEAN_CASCADES * sea.size; row++)
        for (int nx = 0, index = row * pitch; nx < pitch; nx++, index++)
            ocean_write_spectra(&sea, ocean_cell_at(nx, row, sea.size), &ocean->trains[index],
                                ocean->now, &ocean->spectra[index], ocean->cells);
}

static void make_surface(const cpu_ocean *ocean, float foam_left, demo_texel *frame) {
    const ocean_sea sea = ocean->sea;
#pragma omp parallel for
    for (int row = 0; row < OCEAN_CASCADES * sea.size; row++)
        for (int point = row * sea.size; point < (row + 1) * sea.size; point++)
            ocean_write_point(&sea, row / sea.size, (size_t)point, foam_left, ocean->state, frame);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    cpu_ocean *ocean = solver;
    ocean->now += ocean_ticks(dt, OCEAN_LOOP_SECONDS);
    make_spectra(ocean);
    demo_fft_cpu.run(ocean->plan, ocean->spectra, ocean->state, NULL);
    make_surface(ocean, ocean_foam_left(dt), frame->data);
    return true;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    (void)frame;
    const cpu_ocean *ocean = solver;
    memcpy(state, ocean->state, ocean->state_bytes);
    return true;
}

static void destroy(void *solver) {
    cpu_ocean *ocean = solver;
    demo_fft_cpu.destroy(ocean->plan);
    free(ocean->state);
    free(ocean->spectra);
    free(ocean->trains);
    free(ocean);
}

static void *create(const void *settings, uint32_t seed, ferry_stream stream) {
    void *(*const allocate)(size_t) = demo_processor_cpu.allocate;
    cpu_ocean *ocean = allocate(sizeof *ocean);
    if (!ocean)
        return NULL;
    const size_t cells = count_cells(settings);
    const size_t state_bytes = ocean_state_floats(settings) * sizeof(float);
    const int size = (int)((const ocean_settings *)settings)->size;
    const demo_fft_shape shape = {DEMO_FFT_TO_REAL_PLANES, size, size,
                                  OCEAN_FIELDS * OCEAN_CASCADES, size / 2 + 1};
    *ocean = (cpu_ocean){
        .sea.seed = seed,
        .cells = cells,
        .trains = allocate(cells * sizeof *ocean->trains),
        .spectra = allocate(OCEAN_FIELDS * cells * sizeof *ocean->spectra),
        .state = allocate(state_bytes),
        .state_bytes = state_bytes,
    };
    if (ocean->trains && ocean->spectra && ocean->state)
        ocean->plan = demo_fft_cpu.create(shape, ocean->spectra, ocean->state);
    if (!ocean->plan) {
        destroy(ocean);
        return NULL;
    }
    memset(ocean->trains, 0, cells * sizeof *ocean->trains);
    memset(ocean->state, 0, state_bytes);
    tune(ocean, settings, stream);
    return ocean;
}

const demo_solver ocean_solver_cpu = {
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .tune = tune,
};
