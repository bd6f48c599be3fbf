// What the surface's flags and sliders set, and the parts that main.c puts together.
#pragma once

#include "demo/demo.h"

// In the order of --scene's choices.
typedef enum surface_scene {
    SURFACE_CORAL,
    SURFACE_BLOBS,
    SURFACE_SPHERE,
} surface_scene;

typedef struct surface_settings {
    surface_scene scene;
    int64_t size;
    double speed;
} surface_settings;

#define SURFACE_SPHERE_RADIUS 0.7

// The state is the field [z][y][x], and then these sums over the mesh. Each is multiplied by the
// square root of the number of samples, so that --verify gives it as much weight as all of them.
enum {
    SURFACE_AREA,
    SURFACE_VOLUME,
    SURFACE_AGREEMENT, // the area, less as the normals lean from their triangles'
    SURFACE_SUMS,
};

static inline size_t surface_samples(const surface_settings *settings) {
    return (size_t)(settings->size * settings->size * settings->size);
}

extern const demo_solver surface_solver;
extern const demo_renderer surface_renderer;
