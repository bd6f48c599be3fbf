// The sea that the settings describe, and its step.
#pragma once

#include "settings.h"
#include "surface.h"

ocean_sea ocean_sea_from(const ocean_settings *settings, uint32_t seed);

// The fetch, as a share of that which grows the sea fully.
double ocean_fetch_share(const ocean_settings *settings);

// Four times the deviation of the height, in metres: about the mean of the highest third of waves.
double ocean_significant_height(const ocean_sea *sea);

// The variance of the slope that a cascade holds, both axes together.
double ocean_slope_variance(const ocean_sea *sea, int cascade);

static inline size_t ocean_state_floats(const ocean_settings *settings) {
    return OCEAN_STATE_FIELDS * OCEAN_CASCADES * ocean_plane_points(settings);
}

static inline size_t ocean_frame_bytes(const ocean_settings *settings) {
    return OCEAN_LAYERS * ocean_plane_points(settings) * sizeof(compute_texel);
}

extern const demo_solver ocean_solver;
extern const demo_renderer ocean_renderer;
