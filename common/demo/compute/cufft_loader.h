// cuFFT, loaded when it is first needed. A program that linked it could not even start on a
// machine without it, and so could not fall back to the CPU.
#pragma once

#include <cufft.h>
#include <stdbool.h>

#define DEMO_CUFFT_FUNCTIONS(X)                                                                    \
    X(cufftPlanMany) X(cufftSetStream) X(cufftExecC2R) X(cufftExecC2C) X(cufftDestroy)

typedef struct demo_cufft_functions {
#define DEMO_CUFFT_MEMBER(name) __typeof__(name) *(name);
    DEMO_CUFFT_FUNCTIONS(DEMO_CUFFT_MEMBER)
#undef DEMO_CUFFT_MEMBER
} demo_cufft_functions;

extern demo_cufft_functions demo_cufft;

// Fills `demo_cufft` and returns NULL, or returns why it cannot. Fits demo_solver's `obstacle`.
const char *demo_cufft_load(void);

bool demo_cufft_succeeded(cufftResult result, const char *call);

// Calls a cuFFT function, and gives true if it succeeded.
#define DEMO_CUFFT(function, ...) demo_cufft_succeeded(demo_cufft.function(__VA_ARGS__), #function)
