// Sizes, places and pictures.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ferry_extent {
    int width;
    int height;
} ferry_extent;

// A place in the picture, from its middle. Its longer side is 1 long, and y is up.
typedef struct ferry_point {
    float x;
    float y;
} ferry_point;

static inline bool ferry_extents_equal(ferry_extent first, ferry_extent second) {
    return first.width == second.width && first.height == second.height;
}

static inline bool ferry_extent_is_empty(ferry_extent size) {
    return size.width == 0 || size.height == 0;
}

static inline size_t ferry_area(ferry_extent size) {
    return (size_t)size.width * (size_t)size.height;
}

// Tightly packed RGB with the bottom row first, as GL reads it.
typedef struct ferry_picture {
    ferry_extent size;
    const uint8_t *rgb;
} ferry_picture;
