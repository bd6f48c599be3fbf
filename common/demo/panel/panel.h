// The panel over an interactive window. It reads a snapshot and returns commands, and changes
// nothing itself: it is drawn in the window's GL context, which the demo may not be drawing in.
#pragma once

#include "demo/panel/plot.h"
#include "demo/settings.h"
#include "display/display.h"

typedef struct demo_snapshot {
    const demo_settings *settings;
    const ferry_info *info;
    const char *why;
    const char *window; // the window's renderer, if pictures are copied to it
    size_t frame_bytes;
    double metric;
    demo_plot plot;
    struct demo_route_status {
        bool unavailable;
        ferry_message why;
    } routes[FERRY_ROUTE_COUNT];
    ferry_message failure; // of the last change
} demo_snapshot;

// A new value for a parameter, or for none.
typedef struct demo_edit {
    const ferry_param *param;
    double value;
} demo_edit;

typedef struct demo_commands {
    ferry_route route; // or FERRY_ROUTE_NONE
    bool new_quality;
    demo_quality quality;
    demo_edit edit;
    // These cost time to take, so they are wanted only while they are in view.
    bool wants_metric;
    bool wants_times;
} demo_commands;

typedef struct demo_panel demo_panel;

// The panel becomes the overlay, and is freed with that. It reads the snapshot when it is drawn.
demo_panel *demo_panel_create(const demo_snapshot *snapshot, ferry_overlay *overlay);

// What its widgets and keys have asked for. It takes from `input` what was meant for it.
demo_commands demo_panel_commands(demo_panel *panel, ferry_input *input);
