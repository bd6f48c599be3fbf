// The inverse FFT on the CPU.
#pragma once

#include <fftw3.h>

#include "wave.h"

// Plans for `count` half planes of size x (size / 2 + 1), and as many planes. NULL on failure.
fftwf_plan ocean_fftw_plan(int size, int count, ocean_complex *spectra, float *planes);
