#include "demo/panel/panel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "demo/options.h"
#include "demo/panel/plot.h"
#include "demo/panel/ui.h"

enum {
    NARROWEST_WINDOW = 480, // below this it would hide most of the picture, so it starts hidden
};

struct demo_panel {
    const demo_snapshot *snapshot;
    enum {
        NOT_STARTED,
        STARTED,
        BROKEN
    } ui;
    bool visible;
    bool plots;
    bool has_mouse;
    bool has_keyboard;
    bool has_open_list;

    demo_plot plot;
    demo_edit held;
    demo_commands pending;
};

// ---- The diagram: who computes a frame, how it travels, and who shows it ------------------------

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

static void show_diagram(const demo_snapshot *snapshot) {
    const uint32_t green = 0x3d7a2470U, blue = 0x22628f70U;
    const ferry_info *info = snapshot->info;
    const demo_settings *settings = snapshot->settings;
    show_place("computes", info->compute, green);
    show_arrow(info->route, info->staging, (double)snapshot->frame_bytes,
               settings->layout.channels[1].backward);
    show_place("draws", info->display, blue);
    if (snapshot->window) {
        show_arrow("the picture", NULL, 4.0 * settings->canvas.width * settings->canvas.height,
                   false);
        show_place("shows", snapshot->window, blue);
    }
}

// ---- The rest -----------------------------------------------------------------------------------

static void show_selector(demo_panel *panel) {
    for (ferry_route route = 0; route < FERRY_ROUTE_COUNT; route++) {
        const struct demo_route_status *status = &panel->snapshot->routes[route];
        const char *name = ferry_route_get(route)->name;
        if (ui_tab(name, route, FERRY_ROUTE_COUNT, (int)route == panel->snapshot->info->route_index,
                   status->unavailable))
            panel->pending.route = route;
        char tip[FERRY_MESSAGE_SIZE + 32];
        if (status->unavailable)
            FERRY_SET(tip, "Unavailable: %s", status->why.text);
        else
            FERRY_SET(tip, "Take the %s route (key %d)", name, route + 1);
        ui_tip(tip);
    }
}

static void show_reasons(const demo_snapshot *snapshot) {
    ui_text(UI_GREY, snapshot->info->reasons);
    for (ferry_route route = 0; route < FERRY_ROUTE_COUNT; route++) {
        const char *why = snapshot->routes[route].why.text;
        const bool repeats = route > 0 && strcmp(why, snapshot->routes[route - 1].why.text) == 0;
        char line[2 * FERRY_MESSAGE_SIZE];
        FERRY_SET(line, "Not %s: %s.", ferry_route_get(route)->name, repeats ? "the same" : why);
        if (snapshot->routes[route].unavailable)
            ui_text(UI_GREY, line);
    }
}

static void show_settings(demo_panel *panel) {
    const demo_settings *settings = panel->snapshot->settings;
    panel->pending.edit = demo_sliders_show(settings->demo->params, settings->fields, &panel->held);
    char choices[64];
    FERRY_SET(choices, DEMO_QUALITY_CHOICES " (now %s)", demo_quality_name(settings->quality));
    int quality = (int)(settings->auto_quality ? DEMO_QUALITY_AUTO : settings->quality);
    panel->pending.new_quality = ui_choice("quality", choices, &quality, false);
    panel->pending.quality = (demo_quality)quality;
}

static void show_metric(const char *name, double value) {
    char line[128];
    FERRY_SET(line, value == floor(value) ? "%s: %.0f" : "%s: %.3g", name, value);
    for (char *gap = strchr(line, '_'); gap; gap = strchr(gap, '_'))
        *gap = ' ';
    ui_text(UI_WHITE, line);
}

static void show_contents(demo_panel *panel) {
    const demo_snapshot *snapshot = panel->snapshot;
    char why[2 * FERRY_MESSAGE_SIZE];
    FERRY_SET(why, "Because %s.", snapshot->why);
    show_selector(panel);
    show_diagram(snapshot);
    ui_text(UI_GREY, why);
    if (*snapshot->failure.text)
        ui_text(UI_AMBER, snapshot->failure.text);
    if (ui_section("Reasons", false))
        show_reasons(snapshot);
    panel->plots = ui_section("Times", true);
    if (panel->plots)
        demo_plot_show(&panel->plot);
    if (snapshot->settings->layout.metric)
        show_metric(snapshot->settings->layout.metric, snapshot->metric);
    if (ui_section("Settings", true))
        show_settings(panel);
}

static void draw(void *user, struct GLFWwindow *window) {
    demo_panel *panel = user;
    if (panel->ui == NOT_STARTED) {
        panel->ui = ui_open(window) ? STARTED : BROKEN;
        if (panel->ui == BROKEN)
            ferry_say("Dear ImGui did not start, so there is no panel. It needs libGL.so.1");
    }
    if (panel->ui == BROKEN)
        return;
    panel->plots = false;
    ui_begin_frame();
    if (panel->visible) {
        char title[128];
        snprintf(title, sizeof title, "%s   (H hides this)", panel->snapshot->settings->demo->name);
        if (ui_begin_window(title))
            show_contents(panel);
        ui_end_window();
    }
    ui_end_frame();
    panel->has_mouse = ui_has_mouse();
    panel->has_keyboard = ui_has_keyboard();
    panel->has_open_list = ui_has_open_list();
}

static void close_panel(void *user) {
    if (((demo_panel *)user)->ui == STARTED)
        ui_close();
    free(user);
}

demo_panel *demo_panel_create(const demo_snapshot *snapshot, ferry_overlay *overlay) {
    demo_panel *panel = malloc(sizeof *panel);
    if (!panel) {
        ferry_say("out of memory for the panel");
        return NULL;
    }
    *panel = (demo_panel){snapshot, .visible = snapshot->settings->canvas.width >= NARROWEST_WINDOW,
                          .pending = {FERRY_ROUTE_NONE}};
    *overlay = (ferry_overlay){draw, close_panel, panel};
    return panel;
}

demo_commands demo_panel_commands(demo_panel *panel, ferry_input *input) {
    if (panel->has_keyboard)
        input->keys = (ferry_keys){0};
    input->keys.quit &= !panel->has_open_list;
    input->on_panel = panel->has_mouse;
    if (panel->has_mouse)
        input->drag_right = input->drag_down = input->scroll = 0;
    panel->visible ^= input->keys.toggle_panel;

    demo_commands commands = panel->pending;
    panel->pending = (demo_commands){FERRY_ROUTE_NONE};
    if (input->keys.digit >= 1 && input->keys.digit <= FERRY_ROUTE_COUNT)
        commands.route = input->keys.digit - 1;
    return commands;
}

bool demo_panel_is_visible(const demo_panel *panel) {
    return panel->visible;
}

bool demo_panel_plots(const demo_panel *panel) {
    return panel->plots;
}

void demo_panel_plot(demo_panel *panel, demo_timing timing) {
    demo_plot_add(&panel->plot, timing, panel->snapshot->info->route);
}
