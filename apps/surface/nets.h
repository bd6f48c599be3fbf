// The mesh, and what the stages that build it work on. C and CUDA both compile this.
#pragma once

#include "field.h"

typedef struct surface_vertex {
    int16_t x, y, z;  // fractions of 32767
    int16_t openness; // how little of the mesh is in the way of its light, in the same units
    int8_t normal[4];
} surface_vertex;

typedef struct surface_quad {
    surface_vertex corners[6]; // two triangles
} surface_quad;

// The arrays are in the device's memory.
typedef struct surface_job {
    surface_field field;
    int size;
    int strides[3]; // from one sample to the next along x, y and z
    float *samples;
    uint32_t *columns; // [y][x]: the count of crossings, and then the index of the first
    uint32_t *edges;   // the point that each starts from, and its axis
    int edge_count;
    surface_quad *quads;
} surface_job;

// Measures a mesh on the host. surface.h lists the sums.
void surface_sum(const surface_quad *quads, int count, double *sums);
