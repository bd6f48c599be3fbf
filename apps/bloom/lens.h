// A picture convolved with a lens's diffraction pattern, one element at a time. C and CUDA both
// compile this.
//
// An FFT multiplies spectra, which convolves pictures as if they wrapped round. So the picture is
// padded with black as far as the pattern reaches, and the light that wraps lands only there.
#pragma once

#include "compute/element.h"

enum {
    BLOOM_COLOURS = 3,
    BLOOM_MOST_BLADES = 12,
};

// A regular polygon whose corners are 1 from its middle.
typedef struct bloom_iris {
    int blades;
    float half_edge;
    float apothem;
    compute_complex normals[BLOOM_MOST_BLADES];
} bloom_iris;

COMPUTE_ELEMENT bloom_iris bloom_iris_of(int blades, double degrees) {
    bloom_iris iris = {blades, (float)sin(M_PI / blades), (float)cos(M_PI / blades), {{0, 0}}};
    for (int edge = 0; edge < blades; edge++) {
        const double angle = 2 * M_PI * (degrees / 360 + (double)edge / blades);
        iris.normals[edge].re = (float)cos(angle);
        iris.normals[edge].im = (float)sin(angle);
    }
    return iris;
}

// The arrays are in the device's memory, with a plane for each colour.
typedef struct bloom_job {
    int width;
    int height;
    int padded_width;
    int padded_height;
    int pitch; // of a spectrum's rows

    int reach; // of the pattern, in pixels
    bloom_iris iris;
    float strength; // the share of the light that is spread
    int split;      // the first column that is left as it was

    float *planes;
    compute_complex *spectra;
    compute_complex *pattern; // its spectra
    const compute_texel *input;
    compute_texel *frame;
} bloom_job;

COMPUTE_ELEMENT float *bloom_plane_at(const bloom_job *job, int colour, int x, int y) {
    return job->planes +
           ((size_t)colour * (size_t)job->padded_height + (size_t)y) * (size_t)job->padded_width +
           x;
}

// ---- The pattern --------------------------------------------------------------------------------

// Far from an opening, light's amplitude is the opening's Fourier transform. By the divergence
// theorem, a polygon's is a sum over its edges; each edge throws a spike across itself.
COMPUTE_ELEMENT float bloom_diffraction(const bloom_iris *iris, float kx, float ky) {
    float re = 0, im = 0;
    for (int edge = 0; edge < iris->blades; edge++) {
        const float c = iris->normals[edge].re, s = iris->normals[edge].im;
        const float across = kx * c + ky * s, along = (ky * c - kx * s) * iris->half_edge;
        const float amplitude = across * (fabsf(along) < 1e-4F ? 1 : sinf(along) / along);
        re += amplitude * sinf(across * iris->apothem);
        im += amplitude * cosf(across * iris->apothem);
    }
    const float k2 = kx * kx + ky * ky;
    return (re * re + im * im) / (k2 * k2);
}

// One colour of the pattern, at (x, y) pixels from a light. Longer waves spread further, so each
// colour is the mean of a band of them. The middle is the light that is not spread at all.
COMPUTE_ELEMENT float bloom_pattern(const bloom_job *job, int colour, int x, int y) {
    const int wavelengths = 4;
    const float out = (float)(x * x + y * y) / (float)(job->reach * job->reach);
    if (out == 0 || out >= 1)
        return 0;
    float sum = 0;
    for (int i = 0; i < wavelengths; i++) {
        const float scale = 1 / (0.62F - 0.08F * (float)colour + 0.012F * (float)i);
        // The first ring is as far out in a small picture as in a large one.
        const float k = scale * 140 / (float)job->reach;
        sum += bloom_diffraction(&job->iris, k * (float)x, k * (float)y);
    }
    // A real iris's ragged edges throw more into the distance than a perfect one's.
    return sum * (1 - out) * (1 - out) * sqrtf(sqrtf(out));
}
