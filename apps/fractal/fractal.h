// What the fractal's flags and sliders set, and the parts that main.c puts together.
#pragma once

#include "demo/demo.h"

enum {
    FRACTAL_MOST_ITERATIONS = 100000
};

// In the order of --scene's choices.
typedef enum fractal_set {
    FRACTAL_MANDELBROT,
    FRACTAL_JULIA,
} fractal_set;

typedef struct fractal_settings {
    fractal_set set;
    int64_t iterations;
    int64_t samples;
    double x, y, zoom; // where the view starts
    double speed;
    double julia_x, julia_y;
} fractal_settings;

extern const demo_solver fractal_solver;
extern const demo_renderer fractal_renderer;
