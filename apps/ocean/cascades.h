// From the spectrum to the FFT's input. C and CUDA both compile this.
//
// One patch cannot hold both a swell of 300 m and ripples of 3 cm, so the sea is the sum of four,
// each about a sixth of the one before. They share out the k plane as nested squares:
//
//     +-----------------+     A cascade holds the waves with hole < max(|nx|, |nz|) <= reach.
//     |    cascade 1    |     The next patch's size puts the edge of its hole on the edge of this
//     |      +---+      |     one's reach, so no wave is counted twice and none is left out.
//     |      | 0 |      |
//     |      +---+      |
//     +-----------------+
#pragma once

#include <stdlib.h>

#include "spectrum.h"

#define OCEAN_LOOP_SECONDS 1048576 // twelve days

enum {
    OCEAN_CASCADES = 4
};

// What the FFT makes of each cascade. Water at rest at (x, z) is now at (x, 0, z) + (SHIFT_X,
// HEIGHT, SHIFT_Z). The rest are derivatives, and d SHIFT_Z / dx equals d SHIFT_X / dz.
typedef enum ocean_field {
    OCEAN_HEIGHT,
    OCEAN_SHIFT_X,
    OCEAN_SHIFT_Z,
    OCEAN_HEIGHT_DX,
    OCEAN_HEIGHT_DZ,
    OCEAN_SHIFT_X_DX,
    OCEAN_SHIFT_Z_DZ,
    OCEAN_SHIFT_X_DZ,
    OCEAN_FIELDS,
} ocean_field;

typedef struct ocean_cascade {
    double metres; // the side of its patch
    int hole;
    int reach;
    // Foam starts where the Jacobian falls to `breaking`, and is solid 1 / `whitening` below that.
    float breaking;
    float whitening;
} ocean_cascade;

typedef struct ocean_sea {
    int size;
    uint32_t seed;
    float chop;
    ocean_spectrum spectrum;
    ocean_cascade cascades[OCEAN_CASCADES];
} ocean_sea;

// A wave and its clock.
typedef struct ocean_train {
    ocean_wave wave;
    uint32_t cycles_per_loop;
    uint32_t head_start; // added to its phase
} ocean_train;

// A cell of a cascade's half plane.
typedef struct ocean_cell {
    int cascade;
    int nx;
    int nz;
} ocean_cell;

// `row` counts through all the cascades.
COMPUTE_ELEMENT ocean_cell ocean_cell_at(int column, int row, int size) {
    const ocean_cell cell = {row / size, column, ocean_wave_number(row % size, size)};
    return cell;
}

COMPUTE_ELEMENT bool ocean_holds(const ocean_sea *sea, ocean_cell cell) {
    const ocean_cascade *cascade = &sea->cascades[cell.cascade];
    const int ring = abs(cell.nx) > abs(cell.nz) ? abs(cell.nx) : abs(cell.nz);
    return ring > cascade->hole && ring <= cascade->reach;
}

COMPUTE_ELEMENT double ocean_dk(const ocean_sea *sea, int cascade) {
    return 2 * M_PI / sea->cascades[cascade].metres;
}

// h0. Its random numbers do not depend on the weather, so a slider changes the sea smoothly.
COMPUTE_ELEMENT compute_complex ocean_amplitude(const ocean_sea *sea, ocean_cell cell) {
    const uint32_t name = (uint32_t)cell.cascade << 28U | ((uint32_t)cell.nx & 0x3fffU) << 14U |
                          ((uint32_t)cell.nz & 0x3fffU);
    const double variance =
        ocean_cell_variance(&sea->spectrum, cell.nx, cell.nz, ocean_dk(sea, cell.cascade));
    return ocean_random_amplitude(compute_random_bits(sea->seed, name), (float)sqrt(variance));
}

// Sets a train to the present weather. If its frequency changes, its phase at `now` stays.
COMPUTE_ELEMENT void ocean_tune_train(const ocean_sea *sea, ocean_cell cell, uint64_t now,
                                      ocean_train *train) {
    if (!ocean_holds(sea, cell))
        return;
    const ocean_cell opposite = {cell.cascade, -cell.nx, -cell.nz};
    train->wave = ocean_wave_of(ocean_amplitude(sea, cell), ocean_amplitude(sea, opposite));

    const double k =
        ocean_dk(sea, cell.cascade) * sqrt((double)(cell.nx * cell.nx + cell.nz * cell.nz));
    const uint32_t cycles =
        (uint32_t)rint(ocean_frequency(k, sea->spectrum.depth) * OCEAN_LOOP_SECONDS / (2 * M_PI));
    train->head_start += ocean_phase(train->cycles_per_loop, now) - ocean_phase(cycles, now);
    train->cycles_per_loop = cycles;
}

// Writes the cell of every field's spectrum; those are `stride` apart.
//
// A derivative along x multiplies a wave by i kx, so slopes are exact. Water moves in circles, so
// its shift is its height a quarter turn on, i k / |k| H: towards each crest, which sharpens it.
COMPUTE_ELEMENT void ocean_write_spectra(const ocean_sea *sea, ocean_cell cell,
                                         const ocean_train *train, uint64_t now,
                                         compute_complex *out, size_t stride) {
    compute_complex h = {0, 0};
    float kx = 0, kz = 0, shift = 0;
    if (ocean_holds(sea, cell)) {
        h = ocean_wave_now(train->wave,
                           ocean_phase(train->cycles_per_loop, now) + train->head_start);
        const float dk = OCEAN_TAU / (float)sea->cascades[cell.cascade].metres;
        kx = dk * (float)cell.nx;
        kz = dk * (float)cell.nz;
        shift = sea->chop / sqrtf(kx * kx + kz * kz);
    }
    const compute_complex ih = {-h.im, h.re};
    out[OCEAN_HEIGHT * stride] = h;
    out[OCEAN_SHIFT_X * stride] = compute_scaled(ih, shift * kx);
    out[OCEAN_SHIFT_Z * stride] = compute_scaled(ih, shift * kz);
    out[OCEAN_HEIGHT_DX * stride] = compute_scaled(ih, kx);
    out[OCEAN_HEIGHT_DZ * stride] = compute_scaled(ih, kz);
    out[OCEAN_SHIFT_X_DX * stride] = compute_scaled(h, -shift * kx * kx);
    out[OCEAN_SHIFT_Z_DZ * stride] = compute_scaled(h, -shift * kz * kz);
    out[OCEAN_SHIFT_X_DZ * stride] = compute_scaled(h, -shift * kx * kz);
}
