// What the ocean's flags and sliders set.
#pragma once

#include "demo/demo.h"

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
