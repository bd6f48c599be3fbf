// What the fractal's flags and sliders set, and its step.
#pragma once

#include "demo/demo.h"

enum {
    FRACTAL_MOST_ITERATIONS = 100000,
    FRACTAL_BLOCK = 8,
};

// In the order of --scene's choices.
typedef enum fractal_set {
    FRACTAL_MANDELBROT,
    FRACTAL_JULIA,
} fractal_set;

typedef struct fractal_settings {
    ferry_extent picture;
    fractal_set set;
    int64_t iterations;
    int64_t samples;
    double x, y, zoom; // where the view starts
    double speed;
    double julia_x, julia_y;
} fractal_settings;

static inline size_t fractal_pixels(const fractal_settings *settings) {
    return (size_t)settings->picture.width * (size_t)settings->picture.height;
}

// The state is each pixel's colour, and then their sums over squares of FRACTAL_BLOCK a side.
static inline size_t fractal_blocks(const fractal_settings *settings) {
    return (size_t)((settings->picture.width + FRACTAL_BLOCK - 1) / FRACTAL_BLOCK) *
           (size_t)((settings->picture.height + FRACTAL_BLOCK - 1) / FRACTAL_BLOCK);
}

extern const demo_solver fractal_solver;
