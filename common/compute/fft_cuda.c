#include <cuda_runtime_api.h>
#include <cufft.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/say.h"
#include "compute/fft.h"

// ---- Loading cuFFT ------------------------------------------------------------------------------

#define FUNCTIONS(X)                                                                               \
    X(cufftPlanMany)                                                                               \
    X(cufftSetStream) X(cufftExecR2C) X(cufftExecC2R) X(cufftExecC2C) X(cufftDestroy)
#define MEMBER(name) __typeof__(name) *(name);
static struct { FUNCTIONS(MEMBER) } cufft;

// ISO C has no cast from dlsym's result to a function pointer, so its bytes are copied.
static bool find(void *library, const char *name, void *function_pointer) {
    const void *address = dlsym(library, name);
    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

const char *compute_load_cufft(void) {
    // By versioned name: only that one matches the header, and the bare one comes with the SDK.
    char name[32];
    snprintf(name, sizeof name, "libcufft.so.%d", CUFFT_VER_MAJOR);
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    bool complete = library != NULL;
#define FIND(function) complete = complete && find(library, #function, &cufft.function);
    FUNCTIONS(FIND)
#undef FIND
    if (complete)
        return NULL;

    static char obstacle[512];
    snprintf(obstacle, sizeof obstacle,
             "cuFFT did not load (%s); install CUDA %d's cuFFT, or add its folder to "
             "LD_LIBRARY_PATH",
             dlerror(), CUDART_VERSION / 1000);
    return obstacle;
}

static bool succeeded(cufftResult result, const char *call) {
    if (result == CUFFT_ALLOC_FAILED)
        return FERRY_FAIL("%s ran out of GPU memory; choose a smaller --size", call);
    return result == CUFFT_SUCCESS ||
           FERRY_FAIL("%s failed with cuFFT error %d", call, (int)result);
}

#define CUFFT(function, ...) succeeded(cufft.function(__VA_ARGS__), #function)

// ---- Plans --------------------------------------------------------------------------------------

typedef struct cuda_plan {
    demo_fft_kind kind;
    cufftHandle handle;
} cuda_plan;

static void *create(demo_fft_shape shape) {
    cuda_plan *plan = compute_backend_cpu.allocate(sizeof *plan);
    if (!plan)
        return NULL;
    plan->kind = shape.kind;
    const bool from_real = shape.kind == DEMO_FFT_TO_HALF_PLANES,
               to_real = shape.kind == DEMO_FFT_TO_REAL_PLANES;
    int sides[] = {shape.height, shape.width};
    int in[] = {shape.height, from_real ? shape.width : shape.pitch};
    int out[] = {shape.height, to_real ? shape.width : shape.pitch};
    static const cufftType types[] = {CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_C2C};
    if (CUFFT(cufftPlanMany, &plan->handle, 2, sides, in, 1, in[0] * in[1], out, 1, out[0] * out[1],
              types[shape.kind], shape.count))
        return plan;
    free(plan);
    return NULL;
}

static bool run(void *state, void *from, void *to, cudaStream_t stream) {
    const cuda_plan *plan = state;
    if (!CUFFT(cufftSetStream, plan->handle, stream))
        return false;
    if (plan->kind == DEMO_FFT_TO_HALF_PLANES)
        return CUFFT(cufftExecR2C, plan->handle, from, to);
    if (plan->kind == DEMO_FFT_TO_REAL_PLANES)
        return CUFFT(cufftExecC2R, plan->handle, from, to);
    return CUFFT(cufftExecC2C, plan->handle, from, to,
                 plan->kind == DEMO_FFT_COMPLEX_FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE);
}

static void destroy(void *plan) {
    if (plan)
        CUFFT(cufftDestroy, ((cuda_plan *)plan)->handle);
    free(plan);
}

const demo_fft demo_fft_cuda = {create, run, destroy, .largest_fast_factor = 7};
