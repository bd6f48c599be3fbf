// For the per-element math that a demo's CUDA step and CPU step share.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define DEMO_ELEMENT static inline __host__ __device__
#else
#define DEMO_ELEMENT static inline
#endif

// For a kernel's struct parameter. Indexing a plain one by a variable has each thread copy it all.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define DEMO_IN_PLACE const __grid_constant__
#else
#define DEMO_IN_PLACE const
#endif

// Unrolls the loop that follows, of up to 16 turns; or keeps it a loop.
#ifdef __CUDA_ARCH__
#define DEMO_UNROLL _Pragma("unroll")
#define DEMO_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define DEMO_UNROLL
#define DEMO_NO_UNROLL
#else
#define DEMO_UNROLL _Pragma("GCC unroll 16")
#define DEMO_NO_UNROLL _Pragma("GCC unroll 1")
#endif

// For angles between -pi and pi, where a GPU's one-instruction sine is good to 5e-7.
#ifdef __CUDA_ARCH__
#define demo_small_sin __sinf
#define demo_small_cos __cosf
#else
#define demo_small_sin sinf
#define demo_small_cos cosf
#endif

// Random numbers as a function of a counter, so that any thread can make any element's. Each round
// folds the high bits down and multiplies them back up; the constants are SplitMix64's.
DEMO_ELEMENT uint64_t demo_random_bits(uint32_t seed, uint32_t counter) {
    uint64_t bits = ((uint64_t)seed << 32U | counter) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30U) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27U) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31U;
}

// Uniform on (0, 1], so that it has a logarithm.
DEMO_ELEMENT float demo_random_fraction(uint32_t bits) {
    return (float)((bits >> 8U) + 1) / 16777216.0F;
}

// The bits of the nearest half-precision float, or of the largest where there is none.
DEMO_ELEMENT uint16_t demo_half(float value) {
    const float size = fabsf(value) < 65504 ? fabsf(value) : 65504;
    // Adding this power of two leaves the half's significand, rounded, in the float's last bits.
    uint32_t bits = 0, sum_bits = 0;
    memcpy(&bits, &size, sizeof bits);
    const uint32_t exponent = bits >> 23U > 113 ? bits >> 23U : 113;
    const uint32_t aligner_bits = (exponent + 13) << 23U;
    float aligner = 0;
    memcpy(&aligner, &aligner_bits, sizeof aligner);
    const float sum = size + aligner;
    memcpy(&sum_bits, &sum, sizeof sum_bits);
    return (uint16_t)((value < 0 ? 0x8000U : 0) + ((exponent - 113) << 10U) +
                      (sum_bits - aligner_bits));
}

// For normal numbers. rsqrtf would spend three more instructions on those that are not.
DEMO_ELEMENT float demo_inverse_sqrt(float value) {
#ifdef __CUDA_ARCH__
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1 / sqrtf(value);
#endif
}

// Compiles a function for each width of vector, and runs the widest that the CPU has.
#if defined(__x86_64__) && !defined(__clang__)
#define DEMO_WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define DEMO_WIDEST_VECTORS
#endif

// Four half floats, as GL_RGBA16F has them.
typedef struct __attribute__((aligned(8))) demo_texel {
    uint16_t halves[4];
} demo_texel;

DEMO_ELEMENT demo_texel demo_texel_of(float x, float y, float z, float w) {
    const demo_texel texel = {{demo_half(x), demo_half(y), demo_half(z), demo_half(w)}};
    return texel;
}

// On a plain x86-64, fminf and floorf are calls, and these are a few instructions. NaN gives `low`.
DEMO_ELEMENT float demo_clamp(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

// For up to four million. Adding so large a number leaves no room for a fraction.
DEMO_ELEMENT int demo_floor(float value) {
#ifdef __CUDA_ARCH__
    return __float2int_rd(value);
#else
    const float nearest = (value + 0x1.8p23F) - 0x1.8p23F;
    return (int)nearest - (nearest > value);
#endif
}

// Infinities and NaNs come out as large numbers.
DEMO_ELEMENT float demo_float_of_half(uint16_t half) {
    const uint32_t size = half & 0x7fffU, bits = (size << 13U) + (112U << 23U);
    float normal = 0;
    memcpy(&normal, &bits, sizeof normal);
    const float value = size < 1024 ? (float)size * 0x1p-24F : normal;
    return half == size ? value : -value;
}
