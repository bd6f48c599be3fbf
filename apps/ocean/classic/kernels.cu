// The classic ocean's stages. Each kernel is followed by its launch, and then by its CPU twin.
#include "compute/stage.h"
#include "patch.h"

#ifdef __CUDACC__
#include "compute/early_launch.cuh"
#endif

// The time of the next spectrum lives in a GPU's memory, so that a step's graph never has to be
// edited. Each block has a clock of its own, and so can move it on without waiting for the others.
typedef struct FERRY_ALIGNED(16) classic_clock {
    uint64_t time;
    uint64_t stride; // the length of a step
} classic_clock;

// A thread makes the slopes of four points, or two elements of the half plane. So both kernels have
// the same blocks, and those are all full.
enum {
    CLASSIC_BLOCK_ACROSS = 32,
    CLASSIC_BLOCK_DOWN = 8,
    CLASSIC_BLOCK_POINTS = 4 * CLASSIC_BLOCK_ACROSS * CLASSIC_BLOCK_DOWN,
};

// The half plane has patch.size rows of `pitch` elements. A GPU stores it a column at a time.
typedef struct classic_grids {
    classic_patch patch;
    int pitch;
    ocean_wave *waves; // only the CPU keeps them
    compute_complex *spectrum;
    classic_clock *clocks; // and only a GPU has these
} classic_grids;

// ---- The spectrum at a time ---------------------------------------------------------------------
//
// The CPU works each wave out once, and keeps it. A GPU works it out again in every step, since
// that takes less time than reading its 16 bytes would.

COMPUTE_EXTERN bool classic_spectrum_on_gpu(const classic_grids *grids, classic_clock now,
                                            ferry_stream stream);

#ifdef __CUDACC__
// The square root of -log2(fraction), in two instructions.
static __device__ float root_of_log(float fraction) {
    asm("lg2.approx.ftz.f32 %0, %0; abs.f32 %0, %0; sqrt.approx.ftz.f32 %0, %0;" : "+f"(fraction));
    return fraction;
}

// h0(k) e^(-iwt), where h0 is what classic_amplitude gives. `size` is all of its size that is not
// random, and `phase` is wt.
static __device__ float2 travelling(classic_patch patch, int nx, int nz, float size,
                                    uint32_t phase) {
    const uint64_t bits = classic_random_bits(patch, nx, nz);
    size *= root_of_log(compute_random_fraction((uint32_t)bits));
    const uint32_t angle = ((uint32_t)(bits >> 32U) | 0xffU) + 1 - phase;
    const float radians = (int32_t)angle * (OCEAN_TAU / 4294967296.0F);
    return {size * __cosf(radians), size * __sinf(radians)};
}

// H(k, t). `size` is the part of h0's size that all directions share.
static __device__ compute_complex both_ways(classic_patch patch, int nx, int nz, float size,
                                            uint32_t phase) {
    const float along = size * (nx * patch.wind_x + nz * patch.wind_z);
    const float upwind = -sqrtf(CLASSIC_UPWIND_SHARE) * along;
    const float2 forth = travelling(patch, nx, nz, fmaxf(along, upwind), phase),
                 back = travelling(patch, -nx, -nz, fmaxf(-along, -upwind), phase);
    return {forth.x + back.x, forth.y - back.y};
}

// The two constants are those of classic_phillips's square root, with k counted in whole waves.
struct spectrum_job {
    classic_grids grids;
    float scale, cut_off;
};

static spectrum_job spectrum_job_of(const classic_grids *grids) {
    const float dk = OCEAN_TAU / CLASSIC_PATCH_METRES, longest = classic_longest(grids->patch);
    return {*grids, sqrtf(CLASSIC_SATURATION * logf(2) / 2) / dk,
            0.5F / (dk * dk * longest * longest)};
}

// A thread does one column of the rows nz and -nz, whose waves have the same length and frequency.
// Row 0 has no such twin, so it comes with the Nyquist row, which is all zeros. So is the Nyquist
// column, which is never written.
static __device__ void put_waves(const spectrum_job &job, uint64_t time) {
    // Last columns first, so that those which the FFT starts with are still in the cache.
    const int nx = (gridDim.y - 1 - blockIdx.y) * blockDim.y + threadIdx.y;
    const int nz = blockIdx.x * blockDim.x + threadIdx.x;
    const classic_patch patch = job.grids.patch;
    compute_complex first = {0, 0}, second = {0, 0};
    if (classic_can_travel(patch, nx, nz)) {
        const uint32_t phase = ocean_phase(classic_cycles_per_loop(nx, nz), time);
        const float length = compute_inverse_sqrt(nx * nx + nz * nz);
        const float size =
            job.scale * __expf(-job.cut_off * length * length) * length * length * length;
        first = both_ways(patch, nx, nz, size, phase);
        second = both_ways(patch, nx, -nz, nz > 0 ? size : 0, phase);
    }
    compute_complex *column = job.grids.spectrum + nx * patch.size;
    column[nz] = first;
    column[nz > 0 ? patch.size - nz : patch.size / 2] = second;
}

static const dim3 THREADS(CLASSIC_BLOCK_ACROSS, CLASSIC_BLOCK_DOWN);

static dim3 blocks_for(const classic_grids *grids) {
    return dim3(grids->patch.size / 2 / THREADS.x, grids->patch.size / 2 / THREADS.y);
}

static __device__ int block_number() {
    return blockIdx.y * gridDim.x + blockIdx.x;
}

static __device__ void set_clock_after(const spectrum_job &job, classic_clock now) {
    if (threadIdx.x == 0 && threadIdx.y == 0)
        job.grids.clocks[block_number()] = {now.time + now.stride, now.stride};
}

static __global__ void make_spectrum(spectrum_job job, classic_clock now) {
    put_waves(job, now.time);
    set_clock_after(job, now);
}

bool classic_spectrum_on_gpu(const classic_grids *grids, classic_clock now, cudaStream_t stream) {
    make_spectrum<<<blocks_for(grids), THREADS, 0, stream>>>(spectrum_job_of(grids), now);
    return COMPUTE_LAUNCHED();
}
#else
static void classic_make_waves(const classic_grids *grids) {
    int row = 0;
#pragma omp parallel for
    for (row = 0; row < grids->patch.size; row++)
        for (int nx = 0; nx < grids->pitch; nx++)
            grids->waves[row * grids->pitch + nx] = classic_wave_at(grids->patch, nx, row);
}

static void classic_spectrum_on_cpu(const classic_grids *grids, classic_clock now) {
    const int size = grids->patch.size, pitch = grids->pitch;
    int row = 0;
#pragma omp parallel for
    for (row = 0; row < size; row++)
        for (int nx = 0; nx <= size / 2; nx++)
            grids->spectrum[row * pitch + nx] = classic_wave_now(
                grids->waves[row * pitch + nx], nx, ocean_wave_number(row, size), now.time);
}
#endif

// ---- The slopes: a thread for four points in a row, which move as one 16-byte word --------------
//
// This stage completes the frame. The slopes wait for memory and the spectrum for arithmetic, so a
// GPU does both in little more than the time of one: it also makes the next step's spectrum.

COMPUTE_EXTERN bool classic_slopes_on_gpu(const classic_grids *grids, const float *heights,
                                          float *frame, ferry_stream stream);

#ifdef __CUDACC__
static __global__ void make_slopes(const float *heights, float4 *slopes_x, float4 *slopes_z,
                                   spectrum_job next) {
    // Last rows first: the FFT wrote those last, so they are still in the cache.
    const int block = gridDim.x * gridDim.y - 1 - block_number();
    const int quad = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const int size = next.grids.patch.size, wrap = size - 1;
    // The size is a power of two, so counting the bits of `wrap` gives its logarithm.
    const int x = (4 * quad) & wrap, z = (4 * quad) >> __popc(wrap);
    // The FFT does not touch the clocks, so this need not wait for it.
    const classic_clock then = next.grids.clocks[block_number()];
    compute_await_previous_kernel();

    const float *row = heights + z * size;
    const float4 here = *(const float4 *)(row + x);
    const float4 before = *(const float4 *)(heights + ((z - 1) & wrap) * size + x);
    // No later thread needs this row.
    const float4 after = __ldcs((const float4 *)(heights + ((z + 1) & wrap) * size + x));
    const float left = row[(x - 1) & wrap], right = row[(x + 4) & wrap];
    put_waves(next, then.time);

    // No kernel reads the slopes, so these stores ask the cache not to keep them.
    __stcs(slopes_x + quad,
           {classic_slope(left, here.y, size), classic_slope(here.x, here.z, size),
            classic_slope(here.y, here.w, size), classic_slope(here.z, right, size)});
    __stcs(slopes_z + quad,
           {classic_slope(before.x, after.x, size), classic_slope(before.y, after.y, size),
            classic_slope(before.z, after.z, size), classic_slope(before.w, after.w, size)});
    __syncthreads(); // until every thread has read the clock
    set_clock_after(next, then);
}

// The heights are in the frame already.
bool classic_slopes_on_gpu(const classic_grids *grids, const float *heights, float *frame,
                           cudaStream_t stream) {
    const int plane = grids->patch.size * grids->patch.size;
    return compute_launch_early(make_slopes, blocks_for(grids), THREADS, stream, heights,
                                (float4 *)(frame + plane), (float4 *)(frame + 2 * plane),
                                spectrum_job_of(grids));
}
#else
static void classic_slopes_on_cpu(const classic_grids *grids, const float *heights, float *frame) {
    const int size = grids->patch.size, wrap = size - 1, plane = size * size;
    int z = 0;
#pragma omp parallel for
    for (z = 0; z < size; z++) {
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
#endif
