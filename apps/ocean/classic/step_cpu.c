// The classic ocean's step on the CPU, with KISS FFT and OpenMP: spectrum, inverse FFT, slopes.
#include <stdlib.h>

#include "classic.h"
#include "compute/fft.h"

typedef struct cpu_ocean {
    int size;
    classic_patch patch;
    uint64_t now;
    ocean_wave *waves; // size rows of size / 2 + 1
    ocean_complex *spectrum;
    float *heights; // our own copy, because a frame may be memory that cannot be read
    void *plan;
} cpu_ocean;

static size_t half_plane_cells(const ocean_settings *settings) {
    return (size_t)(settings->size * (settings->size / 2 + 1));
}

static size_t footprint(const void *settings) {
    return half_plane_cells(settings) * (sizeof(ocean_wave) + sizeof(ocean_complex)) +
           ocean_plane_points(settings) * sizeof(float);
}

static void make_waves(const cpu_ocean *ocean, classic_patch patch) {
    const int size = ocean->size, pitch = size / 2 + 1;
#pragma omp parallel for
    for (int row = 0; row < size; row++)
        for (int nx = 0; nx < pitch; nx++)
            ocean->waves[row * pitch + nx] = classic_wave_at(patch, nx, row);
}

static void make_spectrum(const cpu_ocean *ocean) {
    const int size = ocean->size, pitch = size / 2 + 1;
#pragma omp parallel for
    for (int row = 0; row < size; row++)
        for (int nx = 0; nx < pitch; nx++)
            ocean->spectrum[row * pitch + nx] = classic_wave_now(
                ocean->waves[row * pitch + nx], nx, ocean_wave_number(row, size), ocean->now);
}

static void write_frame(const cpu_ocean *ocean, float *frame) {
    const int size = ocean->size, wrap = size - 1, plane = size * size;
    const float *heights = ocean->heights;
#pragma omp parallel for
    for (int z = 0; z < size; z++) {
        const int row = z * size, before = ((z - 1) & wrap) * size, after = ((z + 1) & wrap) * size;
        for (int x = 0; x < size; x++) {
            frame[row + x] = heights[row + x];
            frame[plane + row + x] = classic_slope(heights[row + ((x - 1) & wrap)],
                                                   heights[row + ((x + 1) & wrap)], size);
            frame[2 * plane + row + x] =
                classic_slope(heights[before + x], heights[after + x], size);
        }
    }
}

static bool step(void *solver, double dt, demo_frame *frame) {
    cpu_ocean *ocean = solver;
    ocean->now += ocean_ticks(dt, CLASSIC_LOOP_SECONDS);
    make_spectrum(ocean);
    demo_fft_cpu.run(ocean->plan, ocean->spectrum, ocean->heights, NULL);
    write_frame(ocean, frame->data);
    return true;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    (void)frame;
    write_frame(solver, state);
    return true;
}

static demo_verdict check(void *solver, ferry_stream stream) {
    const cpu_ocean *ocean = solver;
    const size_t points = (size_t)ocean->size * (size_t)ocean->size;
    return classic_check(ocean->patch, ocean->heights, points * sizeof *ocean->heights, stream);
}

static void destroy(void *solver) {
    cpu_ocean *ocean = solver;
    demo_fft_cpu.destroy(ocean->plan);
    free(ocean->heights);
    free(ocean->spectrum);
    free(ocean->waves);
    free(ocean);
}

static void *create(const void *settings, uint32_t seed, ferry_stream stream) {
    (void)stream;
    void *(*const allocate)(size_t) = demo_processor_cpu.allocate;
    cpu_ocean *ocean = allocate(sizeof *ocean);
    if (!ocean)
        return NULL;
    const classic_patch patch = classic_patch_from(settings, seed);
    const demo_fft_shape shape = {DEMO_FFT_TO_REAL_PLANES, patch.size, patch.size, 1,
                                  patch.size / 2 + 1};
    *ocean = (cpu_ocean){
        .size = patch.size,
        .patch = patch,
        .waves = allocate(half_plane_cells(settings) * sizeof *ocean->waves),
        .spectrum = allocate(half_plane_cells(settings) * sizeof *ocean->spectrum),
        .heights = allocate(ocean_plane_points(settings) * sizeof *ocean->heights),
    };
    if (ocean->waves && ocean->spectrum && ocean->heights)
        ocean->plan = demo_fft_cpu.create(shape);
    if (!ocean->plan) {
        destroy(ocean);
        return NULL;
    }
    make_waves(ocean, patch);
    return ocean;
}

const demo_solver classic_solver_cpu = {
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
};
