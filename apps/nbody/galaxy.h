// Stars, and the two things that are made of them.
#pragma once

#include "rng.h"

typedef struct star {
    vec3 position;
    vec3 velocity;
    float mass;
    uint32_t look;
} star;

// A colour, and a brightness from 0, which is dark matter, to 1. Black is dust.
// stars.vert reads it.
uint32_t star_look(float red, float green, float blue, float brightness);

// Most stars are faint.
uint32_t star_random_look(rng *random, float blueness);

// A place and a velocity in Plummer's sphere, which is in equilibrium under its own weight.
star plummer_star(rng *random, float mass, float radius, float farthest);

// Body `index` of the `count` in a spiral galaxy at the origin, which turns about the y axis.
star galaxy_star(rng *random, int index, int count);
