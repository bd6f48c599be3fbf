// What the bloom's flags and sliders set, and the parts that main.c puts together.
#pragma once

#include "demo/demo.h"

typedef struct bloom_settings {
    ferry_extent picture;
    int64_t size;
    int64_t blades;
    double turn; // degrees
    double strength;
    double split;
} bloom_settings;

static inline size_t bloom_pixels(const bloom_settings *settings) {
    return (size_t)settings->picture.width * (size_t)settings->picture.height;
}

extern const demo_solver bloom_solver;
extern const demo_renderer bloom_renderer;
