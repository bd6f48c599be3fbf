// Batches of two-dimensional FFTs, by cuFFT or KISS FFT. Neither divides by the number of points.
#pragma once

#include "compute/device.h"

typedef enum demo_fft_kind {
    DEMO_FFT_TO_HALF_PLANES, // from real planes
    DEMO_FFT_TO_REAL_PLANES, // from half planes, which it overwrites
    DEMO_FFT_COMPLEX_FORWARD,
    DEMO_FFT_COMPLEX_INVERSE,
} demo_fft_kind;

typedef struct demo_fft_shape {
    demo_fft_kind kind;
    int width; // even, if the planes are real
    int height;
    int count;
    int pitch; // the complex numbers in a row: at least width / 2 + 1 in a half plane
} demo_fft_shape;

typedef struct demo_fft {
    void *(*create)(demo_fft_shape shape); // gives a plan, or NULL
    // `from` may be `to` in a complex transform.
    bool (*run)(void *plan, void *from, void *to, ferry_stream stream);
    void (*destroy)(void *plan); // accepts NULL
    int largest_fast_factor;     // a side with a larger prime factor works, but slowly
} demo_fft;

extern const demo_fft demo_fft_cuda;
extern const demo_fft demo_fft_cpu;

static inline const demo_fft *demo_fft_of(ferry_stream stream) {
    const demo_fft *cuda = FERRY_WITH_CUDA ? &demo_fft_cuda : NULL;
    return stream && cuda ? cuda : &demo_fft_cpu;
}

// A program that linked cuFFT could not start without it, and so could not fall back to the CPU.
// This loads it and gives NULL, or gives why it cannot.
const char *compute_load_cufft(void);

// Padded to whole cache lines, a half plane's columns transform faster on a GPU.
static inline int demo_half_plane_pitch(int width) {
    return (width / 2 + 16) / 16 * 16;
}
