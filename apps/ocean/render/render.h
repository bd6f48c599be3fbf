// Drawing the ocean.
#pragma once

#include "settings.h"

// The backdrop, the mesh, its codes, the view and the picture.
enum {
    OCEAN_RENDERER_BYTES_PER_PIXEL = 48
};

size_t ocean_renderer_bytes(const ocean_settings *settings);

extern const demo_renderer ocean_renderer;
