// Where the picture looks: steered by the mouse or, left alone, on a tour of dives.
#pragma once

#include <complex.h>

#include "fractal.h"

#define FRACTAL_DEEPEST 15 // where a long double is about to run out of digits

typedef struct fractal_view {
    long double complex middle;
    double zoom; // the picture's longer side is 4.6 / 10^zoom

    uint32_t dives; // counting from the seed
    bool rising;
    bool has_target;
    long double complex target;

    double idle_seconds;
    demo_pointer last_pointer;
} fractal_view;

static inline long double complex fractal_point_at(long double x, long double y) {
    return x + y * (long double complex)I;
}

fractal_view fractal_view_from(const fractal_settings *settings, uint32_t seed);

long double fractal_view_side(const fractal_view *view);

void fractal_view_steer(fractal_view *view, demo_pointer pointer);
void fractal_view_tour(fractal_view *view, const fractal_settings *settings, double dt);
