#include <cuda_runtime_api.h>
#include <cufft.h>

#include "base/say.h"
#include "base/system.h"
#include "compute/backend.h"
#include "compute/fft.h"

// ---- Loading cuFFT ------------------------------------------------------------------------------

#define FUNCTIONS(X)                                                                               \
    X(cufftPlanMany)                                                                               \
    X(cufftSetStream) X(cufftExecR2C) X(cufftExecC2R) X(cufftExecC2C) X(cufftDestroy)
#define ROW(name) FERRY_SYMBOL(cufft, name),
static struct { FUNCTIONS(FERRY_SYMBOL_MEMBER) } cufft;

const char *compute_load_cufft(void) {
    // By versioned name: only that one matches the header, and the bare one comes with the SDK.
    ferry_message why_not = {"it lacks a function"};
    void *library = ferry_toolkit_open("cufft", CUFFT_VER_MAJOR, &why_not);
    if (library &&
        !ferry_load_symbols((ferry_symbol[]){FUNCTIONS(ROW){0}}, ferry_library_find, library))
        return NULL;

    static char reason[512];
    FERRY_SET(reason, "cuFFT did not load (%s); install CUDA %d's cuFFT, or add its folder to %s",
              why_not.text, CUDART_VERSION / 1000, ferry_library_path_variable);
    return reason;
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
    compute_fft_kind kind;
    // There is one, for the planes. By columns, the first does those, and the second the rows.
    cufftHandle handles[2];
    int count;
    void *between; // the half plane that passes from one to the other
} cuda_plan;

#define ADD_HANDLE(plan, ...)                                                                      \
    (CUFFT(cufftPlanMany, &(plan)->handles[(plan)->count], __VA_ARGS__) && ++(plan)->count)

static bool plan_planes(cuda_plan *plan, compute_fft_shape shape) {
    const bool from_real = shape.kind == COMPUTE_FFT_TO_HALF_PLANES,
               to_real = shape.kind == COMPUTE_FFT_TO_REAL_PLANES;
    int sides[] = {shape.height, shape.width};
    int in[] = {shape.height, from_real ? shape.width : shape.pitch};
    int out[] = {shape.height, to_real ? shape.width : shape.pitch};
    static const cufftType types[] = {CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_C2C};
    return ADD_HANDLE(plan, 2, sides, in, 1, in[0] * in[1], out, 1, out[0] * out[1],
                      types[shape.kind], shape.count);
}

// Where a batch of transforms along one axis has its numbers.
typedef struct layout {
    int within;  // the distance from one number to the next
    int between; // and from one transform to the next
} layout;

static bool plan_lines(cuda_plan *plan, cufftType type, int length, int count, layout in,
                       layout out) {
    return ADD_HANDLE(plan, 1, &length, &length, in.within, in.between, &length, out.within,
                      out.between, type, count);
}

static bool plan_by_columns(cuda_plan *plan, compute_fft_shape shape) {
    const layout packed_columns = {1, shape.height}, columns = {shape.pitch, 1},
                 rows = {1, shape.pitch}, real_rows = {1, shape.width};
    plan->between =
        compute_backend_cuda.allocate((size_t)(shape.height * shape.pitch) * sizeof(cufftComplex));
    return plan->between &&
           plan_lines(plan, CUFFT_C2C, shape.height, shape.width / 2 + 1, packed_columns,
                      columns) &&
           plan_lines(plan, CUFFT_C2R, shape.width, shape.height, rows, real_rows);
}

static void destroy(void *state) {
    const cuda_plan *plan = state;
    for (int i = 0; i < plan->count; i++)
        CUFFT(cufftDestroy, plan->handles[i]);
    if (plan->between)
        compute_backend_cuda.release(plan->between);
    compute_backend_cpu.release(state);
}

static compute_fft *create(compute_fft_shape shape) {
    const char *failure = compute_load_cufft();
    if (failure)
        ferry_say("%s", failure);
    cuda_plan *plan = failure ? NULL : compute_backend_cpu.allocate(sizeof *plan);
    if (!plan)
        return NULL;
    *plan = (cuda_plan){shape.kind};
    if ((shape.by_columns ? plan_by_columns : plan_planes)(plan, shape))
        return (compute_fft *)plan;
    destroy(plan);
    return NULL;
}

static bool run(const compute_fft *state, void *from, void *to, cudaStream_t stream) {
    const cuda_plan *plan = (const cuda_plan *)state;
    const cufftHandle first = plan->handles[0];
    for (int i = 0; i < plan->count; i++)
        if (!CUFFT(cufftSetStream, plan->handles[i], stream))
            return false;
    if (plan->between)
        return CUFFT(cufftExecC2C, first, from, plan->between, CUFFT_INVERSE) &&
               CUFFT(cufftExecC2R, plan->handles[1], plan->between, to);
    if (plan->kind == COMPUTE_FFT_TO_HALF_PLANES)
        return CUFFT(cufftExecR2C, first, from, to);
    if (plan->kind == COMPUTE_FFT_TO_REAL_PLANES)
        return CUFFT(cufftExecC2R, first, from, to);
    return CUFFT(cufftExecC2C, first, from, to,
                 plan->kind == COMPUTE_FFT_COMPLEX_FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE);
}

const compute_fft_library compute_fft_cuda = {create, run, destroy, .largest_fast_factor = 7};
