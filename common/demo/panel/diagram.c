#include "demo/panel/diagram.h"

#include "demo/panel/ui.h"

static void show_place(const char *job, const char *name, uint32_t colour) {
    const float height = 21, width = ui_figure(height);
    ui_box((ui_point){0, 0}, (ui_point){width, height}, colour);
    ui_label((ui_point){7, 4}, UI_GREY, job);
    ui_label((ui_point){71, 4}, UI_WHITE, name);
}

static void show_arrow(const char *way, const char *detail, double bytes, bool both_ways) {
    const float height = 17, x = 32;
    ui_figure(height);
    const ui_point tip = {x, height};
    ui_line((ui_point){x, -1}, tip, UI_AMBER, 2);
    ui_line((ui_point){x - 5, height - 6}, tip, UI_AMBER, 2);
    ui_line((ui_point){x + 5, height - 6}, tip, UI_AMBER, 2);
    for (int side = -1; both_ways && side <= 1; side += 2)
        ui_line((ui_point){x + 5 * (float)side, 5}, (ui_point){x, -1}, UI_AMBER, 2);

    const bool large = bytes >= 0x1p20;
    char label[128];
    snprintf(label, sizeof label, "%s%s%s: %.1f %s %s", way, detail ? ", " : "",
             detail ? detail : "", bytes / (large ? 0x1p20 : 0x1p10), large ? "MiB" : "KiB",
             both_ways ? "each way" : "a frame");
    ui_label((ui_point){71, 2}, UI_AMBER, label);
}

void demo_diagram_show(const demo_run *run) {
    const uint32_t green = 0x3d7a2470U, blue = 0x22628f70U;
    const ferry_info *info = run->info;
    show_place("computes", info->compute, green);
    show_arrow(info->route, info->staging, (double)run->last_frame.bytes, run->input != NULL);
    show_place("draws", info->display, blue);
    if (demo_run_relays(run)) {
        show_arrow("the picture", NULL, 4.0 * run->canvas.size.width * run->canvas.size.height,
                   false);
        show_place("shows", run->window_renderer, blue);
    }
}
