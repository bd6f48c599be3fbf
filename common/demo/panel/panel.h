// The panel over an interactive window. It reads a snapshot and returns commands, and changes
// nothing itself: it is drawn in the window's GL context, which the demo may not be drawing in.
#pragma once

#include "demo/panel/sliders.h"
#include "demo/settings.h"
#include "display/display.h"

typedef struct demo_snapshot {
    const demo_settings *settings;
    const ferry_info *info;
    const char *why;
    const char *window; // the window's renderer, if pictures are copied to it
    size_t frame_bytes;
    double metric;
    struct demo_route_status {
        bool unavailable;
        ferry_message why;
    } routes[FERRY_ROUTE_COUNT];
    ferry_message failure; // of the last change
} demo_snapshot;

typedef struct demo_commands {
    ferry_route route; // or FERRY_ROUTE_NONE
    bool new_quality;
    demo_quality quality;
    demo_edit edit;
} demo_commands;

typedef struct demo_panel demo_panel;

// The panel becomes the overlay, and is freed with that. It reads the snapshot when it is drawn.
demo_panel *demo_panel_create(const demo_snapshot *snapshot, ferry_overlay *overlay);

// What its widgets and keys have asked for. It takes from `input` what was meant for it.
demo_commands demo_panel_commands(demo_panel *panel, ferry_input *input);

bool demo_panel_is_visible(const demo_panel *panel);

// Whether the plot is in view, and so wants each frame's times.
bool demo_panel_plots(const demo_panel *panel);
void demo_panel_plot(demo_panel *panel, demo_timing timing);
