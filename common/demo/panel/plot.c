#include "demo/panel/plot.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "demo/panel/ui.h"

enum {
    HEIGHT = 90,
    GUTTER = 42, // for the axis's labels
    LINE_OF_TEXT = 13,
    POINTS_IN_LEGEND = 4,
};

static const struct stage {
    const char *name;
    uint32_t colour;
} stages[DEMO_STAGES] = {
    [DEMO_STAGE_COMPUTE] = {"compute", 0x8fdc5affU},
    [DEMO_STAGE_COPY] = {"copy", UI_AMBER},
    [DEMO_STAGE_DRAW] = {"draw", 0x62bcf5ffU},
};

void demo_plot_add(demo_plot *plot, demo_timing timing, const char *route) {
    for (int stage = 0; stage < DEMO_STAGES; stage++)
        ferry_samples_add(&plot->next[stage], timing.ms[stage]);
    if (ferry_now() < plot->next_due)
        return;
    plot->next_due = ferry_now() + 0.1;
    for (int stage = 0; stage < DEMO_STAGES; stage++)
        timing.ms[stage] = ferry_samples_median(&plot->next[stage]);
    memset(plot->next, 0, sizeof plot->next);
    if (plot->count == DEMO_PLOT_POINTS)
        memmove(plot->points, plot->points + 1, (size_t)--plot->count * sizeof *plot->points);
    plot->points[plot->count++] = (struct demo_plot_point){timing, route};
}

// A copy may take a thousandth of the time that the drawing does, so the axis is in powers of ten.
typedef struct axis {
    int lowest;
    int highest;
} axis;

static axis axis_for(const demo_plot *plot) {
    double least = 1, most = 1;
    for (int i = 0; i < plot->count * DEMO_STAGES; i++) {
        least = fmin(least, plot->points[i / DEMO_STAGES].timing.ms[i % DEMO_STAGES]);
        most = fmax(most, plot->points[i / DEMO_STAGES].timing.ms[i % DEMO_STAGES]);
    }
    return (axis){(int)floor(log10(fmax(least / 1.001, 0.01))), (int)ceil(log10(fmin(most, 1000)))};
}

static float height_of(axis range, double milliseconds) {
    const double share = (log10(milliseconds) - range.lowest) / (range.highest - range.lowest);
    return (float)(HEIGHT - LINE_OF_TEXT / 2.0 -
                   fmin(fmax(share, 0), 1) * (HEIGHT - 1.5 * LINE_OF_TEXT));
}

static void draw_axis(axis range, float width) {
    ui_box((ui_point){GUTTER, 0}, (ui_point){width, HEIGHT}, 0x00000050U);
    for (int power = range.lowest; power <= range.highest; power++) {
        const float y = height_of(range, pow(10, power));
        char label[16];
        snprintf(label, sizeof label, "%g%s", pow(10, power), power == 0 ? " ms" : "");
        ui_line((ui_point){GUTTER, y}, (ui_point){width, y}, UI_FAINT, 1);
        ui_label((ui_point){3, y - 7}, UI_GREY, label);
    }
}

static void draw_lines(const demo_plot *plot, axis range, float width) {
    const float stride = (width - GUTTER) / (DEMO_PLOT_POINTS - 1);
    for (int i = 1; i < plot->count; i++) {
        const struct demo_plot_point *before = &plot->points[i - 1], *point = &plot->points[i];
        const float x = width - stride * (float)(plot->count - 1 - i);
        for (int stage = 0; stage < DEMO_STAGES; stage++)
            ui_line((ui_point){x - stride, height_of(range, before->timing.ms[stage])},
                    (ui_point){x, height_of(range, point->timing.ms[stage])}, stages[stage].colour,
                    1.5F);
        if (strcmp(point->route, before->route) != 0) {
            ui_line((ui_point){x, 0}, (ui_point){x, HEIGHT}, UI_GREY, 1);
            ui_label((ui_point){x + 3, 0}, UI_WHITE, point->route);
        }
    }
}

static void draw_legend(const demo_plot *plot) {
    const float width = ui_figure(LINE_OF_TEXT);
    const int count = plot->count < POINTS_IN_LEGEND ? plot->count : POINTS_IN_LEGEND;
    for (int stage = 0; stage < DEMO_STAGES && count > 0; stage++) {
        double mean = 0;
        for (int i = plot->count - count; i < plot->count; i++)
            mean += plot->points[i].timing.ms[stage] / count;
        char label[48];
        snprintf(label, sizeof label, "%s %.*f ms", stages[stage].name, mean < 10 ? 2 : 0, mean);
        ui_label((ui_point){(width + 16) * (float)stage / DEMO_STAGES, 0}, stages[stage].colour,
                 label);
    }
}

void demo_plot_show(const demo_plot *plot) {
    const float width = ui_figure(HEIGHT);
    ui_tip("While this plot is open, each stage waits for the one before, so that it can be timed. "
           "Close it, and routes with a deep ring overlap them again.");
    const axis range = axis_for(plot);
    draw_axis(range, width);
    draw_lines(plot, range, width);
    draw_legend(plot);
}
