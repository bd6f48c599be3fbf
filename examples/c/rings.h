// Two sets of rings that interfere. C and CUDA both compile this.
#pragma once

#include <ferry.h>
#include <math.h>

#ifdef __CUDACC__
#define RINGS_MATH static inline __host__ __device__
#define RINGS_LAUNCHER extern "C"
#else
#define RINGS_MATH static inline
#define RINGS_LAUNCHER
#endif

typedef struct rings_picture {
    uint32_t *pixels; // RGBA8, bottom row first
    int width;
    int height;
    float time;
} rings_picture;

RINGS_MATH void rings_paint(rings_picture picture, int column, int row) {
    const float x = (float)(2 * column - picture.width) / (float)picture.height;
    const float y = (float)(2 * row - picture.height) / (float)picture.height;
    const float wave = cosf(30 * hypotf(x - 0.4F, y) - 4 * picture.time) +
                       cosf(30 * hypotf(x + 0.4F, y) - 4 * picture.time);
    const float level = 0.5F + 0.249F * wave;
    picture.pixels[row * picture.width + column] =
        (uint32_t)(255 * level * level * level) | (uint32_t)(230 * level * level) << 8U |
        (uint32_t)(40 + 200 * level) << 16U | 255U << 24U;
}

// Queues the kernel. Returns NULL, or CUDA's words for what went wrong.
RINGS_LAUNCHER const char *rings_launch(rings_picture picture, ferry_stream stream);
