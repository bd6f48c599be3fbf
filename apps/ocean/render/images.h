// The images that the ocean is drawn in, and what each quality spends on them.
#pragma once

#include "demo/demo.h"
#include "demo/render/graph.h"

// In the order that they are filled.
typedef enum ocean_image {
    // Once.
    OCEAN_PATTERNS,
    OCEAN_BILLOWS,
    // When the weather changes, and the last also when the camera turns.
    OCEAN_AIR,
    OCEAN_PANORAMA,
    OCEAN_LIGHTS,
    OCEAN_BACKDROP,
    // Every frame. The channel's texture is OCEAN_WAVES or, for the classic ocean, OCEAN_PLANES.
    OCEAN_PLANES,
    OCEAN_WAVES,
    OCEAN_VERTICES,
    OCEAN_CODES,
    OCEAN_VIEW,
    OCEAN_NEAR_GLOW,
    OCEAN_FAR_GLOW,
    OCEAN_PICTURE,
    OCEAN_IMAGES,
} ocean_image;

// Takes a zeroed graph, and sizes the images that do not depend on the picture.
bool ocean_images_create(demo_graph *graph, demo_quality quality);

// Sizes the rest.
bool ocean_images_fit(demo_graph *graph, demo_quality quality, ferry_extent size);

bool ocean_has_glow(demo_quality quality);
