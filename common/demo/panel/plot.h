// The running plot of where each frame's time goes.
#pragma once

#include "base/samples.h"
#include "demo/demo.h"

enum {
    DEMO_PLOT_POINTS = 160
};

// Starts zeroed. A point is the median of a tenth of a second, so the plot moves at a pace that can
// be watched.
typedef struct demo_plot {
    struct demo_plot_point {
        demo_timing timing;
        const char *route;
    } points[DEMO_PLOT_POINTS]; // the oldest first
    int count;

    ferry_samples next[DEMO_STAGES];
    double next_due;
} demo_plot;

void demo_plot_add(demo_plot *plot, demo_timing timing, const char *route);
void demo_plot_show(const demo_plot *plot);
