#include "demo/panel/panel.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "demo/options.h"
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
    ui_focus focus;
    demo_edit held; // a slider that counts only once it is let go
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

// ---- A widget for each row of the demo's parameter table ----------------------------------------

static bool show_choice(const ferry_param *param, const char *choices, double *value, bool dim) {
    int chosen = (int)*value;
    const bool changed = ui_choice(param->name, choices, &chosen, dim);
    *value = chosen;
    return changed;
}

static bool show_power_of_two(const ferry_param *param, double *value, bool dim) {
    char choices[512] = "";
    for (int64_t power = (int64_t)param->min; power <= (int64_t)param->max; power *= 2)
        FERRY_APPEND(choices, "|%lld", (long long)power);
    double doublings = log2(*value / param->min);
    const bool changed = show_choice(param, choices + 1, &doublings, dim);
    *value = param->min * exp2(doublings);
    return changed;
}

static bool show_slider(const ferry_param *param, double *value, bool dim, demo_edit *held) {
    // A range from 0 needs the digits, and perhaps the scale, to reach its usual value.
    const double usual = param->initial ? fabs(strtod(param->initial, NULL)) : 0;
    const double least = param->min > 0                 ? param->min
                         : param->min == 0 && usual > 0 ? usual
                                                        : param->max;
    const double finest = fmin(least / 10, param->max / 100);
    const int decimals = param->kind == PARAM_INTEGER ? 0 : (int)fmax(ceil(-log10(finest)), 0);
    // What --help shows after the flag is a unit, unless it is a single letter.
    char format[64];
    snprintf(format, sizeof format, "%%.%df %s", decimals, param->value[1] ? param->value : "");
    for (char *letter = format; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);

    const ui_range range = {param->min, param->max, param->max > 50 * least, format};
    if (held->param == param)
        *value = held->value;
    const bool moved = ui_slider(param->name, range, value, dim);
    if (param->effect != PARAM_RESTARTS)
        return moved;
    if (moved)
        *held = (demo_edit){param, *value};
    if (held->param != param || !ui_just_released())
        return false;
    held->param = NULL;
    return true;
}

static void show_param(demo_panel *panel, const ferry_param *param, const void *fields) {
    double value = ferry_param_get(param, fields);
    if (isnan(value))
        return;
    const char *idle = param->idle ? param->idle(fields) : NULL;
    bool changed = false;
    if (param->kind == PARAM_POWER_OF_TWO)
        changed = show_power_of_two(param, &value, idle);
    else if (param->kind == PARAM_CHOICE || param->kind == PARAM_SWITCH)
        changed = show_choice(param, param->value ? param->value : "off|on", &value, idle);
    else
        changed = show_slider(param, &value, idle, &panel->held);
    if (changed)
        panel->pending.edit = (demo_edit){param, value};
    ui_tip(ferry_sprintf("--%s: %s%s%s", param->name, param->help,
                         idle ? "\n\nIt has no effect now: " : "", idle ? idle : "")
               .text);
}

static void show_settings(demo_panel *panel) {
    const demo_settings *settings = panel->snapshot->settings;
    for (const ferry_param *param = settings->demo->params; param->name; param++)
        show_param(panel, param, settings->fields);
    char choices[64];
    FERRY_SET(choices, DEMO_QUALITY_CHOICES " (now %s)", demo_quality_name(settings->quality));
    int quality = (int)(settings->auto_quality ? DEMO_QUALITY_AUTO : settings->quality);
    panel->pending.new_quality = ui_choice("quality", choices, &quality, false);
    panel->pending.quality = (demo_quality)quality;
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

static void show_metric(const char *name, double value) {
    char line[128];
    FERRY_SET(line, value == floor(value) ? "%s: %.0f" : "%s: %.3g", name, value);
    for (char *gap = strchr(line, '_'); gap; gap = strchr(gap, '_'))
        *gap = ' ';
    ui_text(UI_WHITE, line);
}

static void show_contents(void *user) {
    demo_panel *panel = user;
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
    panel->pending.wants_times = ui_section("Times", true);
    if (panel->pending.wants_times)
        demo_plot_show(&snapshot->plot);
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
    char title[128];
    FERRY_SET(title, "%s   (H hides this)", panel->snapshot->settings->demo->name);
    if (panel->ui == STARTED)
        panel->focus = ui_frame(panel->visible ? title : NULL, show_contents, panel);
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
    if (panel->focus.keyboard)
        input->keys = (ferry_keys){0};
    input->keys.quit &= !panel->focus.open_list;
    input->on_panel = panel->focus.mouse;
    if (panel->focus.mouse)
        input->drag_right = input->drag_down = input->scroll = 0;
    panel->visible ^= input->keys.toggle_panel;

    demo_commands commands = panel->pending;
    commands.wants_metric = panel->visible;
    panel->pending = (demo_commands){FERRY_ROUTE_NONE};
    if (input->keys.digit >= 1 && input->keys.digit <= FERRY_ROUTE_COUNT)
        commands.route = input->keys.digit - 1;
    return commands;
}
