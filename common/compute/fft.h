// Batches of two-dimensional FFTs, by cuFFT or KISS FFT. Neither divides by the number of points.
#pragma once

#include "compute/device.h"

typedef enum compute_fft_kind {
    COMPUTE_FFT_TO_HALF_PLANES, // from real planes
    COMPUTE_FFT_TO_REAL_PLANES, // from half planes, which it overwrites
    COMPUTE_FFT_COMPLEX_FORWARD,
    COMPUTE_FFT_COMPLEX_INVERSE,
} compute_fft_kind;

typedef struct compute_fft_shape {
    compute_fft_kind kind;
    int width; // even, if the planes are real
    int height;
    int count;
    int pitch; // the complex numbers in a row: at least width / 2 + 1 in a half plane
    // The half plane is stored a column at a time, with no gaps, and is not overwritten. cuFFT is
    // faster with a large one that way. It is only for one plane, TO_REAL_PLANES, on a GPU.
    bool by_columns;
} compute_fft_shape;

typedef struct compute_fft compute_fft; // a plan, whose fields are its library's business

// What cuFFT and KISS FFT each provide. Programs use the functions below.
typedef struct compute_fft_library {
    compute_fft *(*create)(compute_fft_shape shape); // or NULL
    bool (*run)(const compute_fft *plan, void *from, void *to, ferry_stream stream);
    void (*destroy)(void *plan);
    int largest_fast_factor; // a side with a larger prime factor works, but slowly
} compute_fft_library;

extern const compute_fft_library compute_fft_cpu;
extern const compute_fft_library compute_fft_cuda; // only in a CUDA build

// Gives a plan that the device owns. Like an allocation, it may give NULL and set `failed`.
compute_fft *compute_fft_plan(compute_device *device, compute_fft_shape shape);
// `from` may be `to` in a complex transform.
bool compute_fft_run(const compute_device *device, const compute_fft *plan, void *from, void *to);

// The first multiple of 16, from `least` up, that is a fast length on this device.
int compute_fft_fast_size(const compute_device *device, int least);
// Padded to whole cache lines, a half plane's columns transform faster on a GPU.
int compute_half_plane_pitch(int width);

// A program that linked cuFFT could not start without it, and so could not fall back to the CPU.
// The first plan loads it. This does so sooner, and gives NULL or the reason why it cannot.
const char *compute_load_cufft(void);
