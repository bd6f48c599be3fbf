// What the ocean's flags and sliders set, the sea that they describe, and the demo's parts.
#pragma once

#include "classic/patch.h"
#include "demo/demo.h"
#include "surface.h"

// Both are in the order of their flag's choices.
typedef enum ocean_preset {
    OCEAN_CALM,
    OCEAN_BREEZE,
    OCEAN_STORM,
    OCEAN_SUNSET,
    OCEAN_CLASSIC,
} ocean_preset;

typedef enum ocean_spectrum_name {
    OCEAN_PHILLIPS,
    OCEAN_PIERSON_MOSKOWITZ,
    OCEAN_JONSWAP,
    OCEAN_TMA,
} ocean_spectrum_name;

typedef struct ocean_settings {
    ocean_preset preset;
    int64_t size;

    ocean_spectrum_name spectrum;
    double wind;      // m/s
    double fetch;     // km
    double depth;     // m
    double direction; // degrees
    double spreading;
    double swell;
    double chop;
    double foam;

    double sun_height;  // degrees
    double sun_bearing; // degrees
    double clouds;
    double visibility; // km
} ocean_settings;

static inline size_t ocean_plane_points(const ocean_settings *settings) {
    return (size_t)(settings->size * settings->size);
}

ocean_sea ocean_sea_from(const ocean_settings *settings, uint32_t seed);
classic_patch classic_patch_from(const ocean_settings *settings, uint32_t seed);

// The fetch, as a share of that which grows the sea fully.
double ocean_fetch_share(const ocean_settings *settings);

// Four times the deviation of the height, in metres: about the mean of the highest third of waves.
double ocean_significant_height(const ocean_sea *sea);

// The variance of the slope that a cascade holds, both axes together.
double ocean_slope_variance(const ocean_sea *sea, int cascade);

static inline size_t ocean_state_floats(const ocean_settings *settings) {
    return OCEAN_STATE_FIELDS * OCEAN_CASCADES * ocean_plane_points(settings);
}

extern const demo_solver ocean_solver, classic_solver;
extern const demo_renderer ocean_renderer;
