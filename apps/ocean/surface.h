// From the FFT's output to a frame. C and CUDA both compile this.
//
// A frame is an image of seven layers, each size x size texels of four half floats:
//
//     a normal for each cascade      x, y - 1, z, and x^2 + z^2
//     a shape for the first three    shift x, height, shift z, and foam
//
// The last cascade's waves are millimetres high: they show in the light, and not in the outline.
#pragma once

#include "cascades.h"

#define OCEAN_FOAM_SECONDS 3.5 // in which it fades to 1 / e

enum {
    OCEAN_SHAPES = OCEAN_CASCADES - 1,
    OCEAN_LAYERS = OCEAN_CASCADES + OCEAN_SHAPES,
    // The state is [field][cascade][z][x], with the foam as one more field.
    OCEAN_FOAM = OCEAN_FIELDS,
    OCEAN_STATE_FIELDS,
};

// Updates one point's foam, and writes its texels. `point` counts through all the cascades.
COMPUTE_ELEMENT void ocean_write_point(const ocean_sea *sea, int cascade, size_t point,
                                       float foam_left, float *state, compute_texel *frame) {
    const size_t stride = OCEAN_CASCADES * (size_t)sea->size * (size_t)sea->size;
    float *at = state + point;
    const float xx = 1 + at[OCEAN_SHIFT_X_DX * stride], zz = 1 + at[OCEAN_SHIFT_Z_DZ * stride];
    const float xz = at[OCEAN_SHIFT_X_DZ * stride];
    const float dx = at[OCEAN_HEIGHT_DX * stride], dz = at[OCEAN_HEIGHT_DZ * stride];

    // The cross product of the two tangents. Left at its own length, it can be averaged and summed.
    // Its y is the Jacobian: the share of its area that the water still has, and below 0 a fold.
    const float x = xz * dz - zz * dx, jacobian = xx * zz - xz * xz, z = xz * dx - xx * dz;
    frame[point] = compute_texel_of(x, jacobian - 1, z, x * x + z * z);

    // Foam stays with the water that broke, so the crest moves on and leaves it behind.
    const ocean_cascade *band = &sea->cascades[cascade];
    const float fresh = (band->breaking - jacobian) * band->whitening;
    const float old = foam_left * at[OCEAN_FOAM * stride];
    const float foam = fresh > old ? fminf(fresh, 1) : old;
    at[OCEAN_FOAM * stride] = foam > 1e-6F ? foam : 0; // a CPU is slow on denormal numbers

    if (cascade < OCEAN_SHAPES)
        frame[stride + point] =
            compute_texel_of(at[OCEAN_SHIFT_X * stride], at[OCEAN_HEIGHT * stride],
                             at[OCEAN_SHIFT_Z * stride], foam);
}
