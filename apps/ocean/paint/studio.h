// The ocean's textures and programs. Each texture keeps one unit, and one name in every shader.
#pragma once

#include "demo/demo.h"
#include "demo/display/pass.h"

// Most are filled by the pass of the same name, in this order.
typedef enum ocean_image {
    // Once.
    OCEAN_PATTERNS,
    OCEAN_BILLOWS,
    // When the weather changes, and the last also when the camera moves.
    OCEAN_AIR,
    OCEAN_PANORAMA,
    OCEAN_LIGHTS,
    OCEAN_BACKDROP,
    // Every frame.
    OCEAN_WAVES, // the channel's own texture, except for the classic ocean
    OCEAN_VERTICES,
    OCEAN_CODES,
    OCEAN_VIEW,
    OCEAN_NEAR_GLOW,
    OCEAN_FAR_GLOW,
    OCEAN_PICTURE,
    OCEAN_IMAGES,
} ocean_image;

enum {
    OCEAN_PLANES_UNIT = OCEAN_IMAGES // for the classic ocean's frame
};

// What a quality spends.
typedef struct ocean_effort {
    double most_pixels; // a larger picture is drawn at this size, and stretched
    double spokes;      // of the mesh, for each row of pixels
    double rings;
    int samples; // of the mesh, in each pixel
    int taps;    // of each cascade, in each pixel
    int tilts;   // at which each pixel mirrors the sky
    int cloud_steps;
    int light_steps;
    int pattern_texels;
    bool glow;
    bool compute; // whether to use compute shaders where GL has them
} ocean_effort;

typedef struct ocean_studio {
    const ocean_effort *effort;
    demo_passes passes;
    demo_image images[OCEAN_IMAGES];
    GLuint programs[OCEAN_IMAGES];
} ocean_studio;

// Takes a zeroed studio. Follow it with destroy either way. `classic_size` is 0 for other presets.
bool ocean_studio_create(ocean_studio *studio, demo_quality quality, int classic_size);
void ocean_studio_destroy(const ocean_studio *studio);

// Sizes the images that depend on the picture.
bool ocean_studio_fit(ocean_studio *studio, demo_extent picture);

void ocean_studio_bind(const ocean_studio *studio);
void ocean_studio_fill(const ocean_studio *studio, ocean_image image);
