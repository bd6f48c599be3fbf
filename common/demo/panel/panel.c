#include "demo/panel/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "demo/change.h"
#include "demo/panel/diagram.h"
#include "demo/panel/plot.h"
#include "demo/panel/sliders.h"
#include "demo/panel/ui.h"

enum {
    ROUTES = 5,
    NARROWEST_WINDOW = 480, // below this it would hide most of the picture, so it starts hidden
    MESSAGE_SIZE = 1024,
};

static const char *const routes[ROUTES] = {"direct", "imported", "peer", "staged", "cpu"};

// What was asked for during the last frame.
typedef struct wishes {
    int route; // counting from 1, as the keys do
    bool new_quality;
    int quality;
    demo_edit edit;
} wishes;

struct demo_panel {
    demo_run *run;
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

    char obstacles[ROUTES][MESSAGE_SIZE]; // why each route cannot be had; empty if it may
    char failure[MESSAGE_SIZE];           // of the last change
    demo_plot plot;
    demo_edit held;
    wishes wishes;
};

// ---- Showing ------------------------------------------------------------------------------------

static void show_selector(demo_panel *panel) {
    for (int i = 0; i < ROUTES; i++) {
        const char *obstacle = panel->obstacles[i];
        const bool chosen = strcmp(routes[i], panel->run->info->route) == 0;
        if (ui_tab(routes[i], i, ROUTES, chosen, *obstacle != '\0'))
            panel->wishes.route = i + 1;
        char tip[MESSAGE_SIZE + 32];
        snprintf(tip, sizeof tip, *obstacle ? "Unavailable: %s" : "Take the %s route (key %d)",
                 *obstacle ? obstacle : routes[i], i + 1);
        ui_tip(tip);
    }
}

static void show_reasons(const demo_panel *panel) {
    char line[2 * MESSAGE_SIZE];
    ui_text(UI_GREY, panel->run->info->reasons);
    for (int i = 0; i < ROUTES; i++) {
        const char *obstacle = panel->obstacles[i];
        const bool repeats = i > 0 && strcmp(obstacle, panel->obstacles[i - 1]) == 0;
        snprintf(line, sizeof line, "Not %s: %s.", routes[i], repeats ? "the same" : obstacle);
        if (*obstacle)
            ui_text(UI_GREY, line);
    }
}

static void show_settings(demo_panel *panel) {
    const demo_run *run = panel->run;
    panel->wishes.edit = demo_sliders_show(run->demo->params, run->settings, &panel->held);
    char choices[64];
    snprintf(choices, sizeof choices, DEMO_QUALITY_CHOICES " (now %s)",
             demo_quality_name(run->quality));
    panel->wishes.quality = (int)run->options.quality;
    panel->wishes.new_quality = ui_choice("quality", choices, &panel->wishes.quality, false);
}

static void show_gauge(const demo_run *run) {
    char line[128];
    snprintf(line, sizeof line, run->gauge == floor(run->gauge) ? "%s: %.0f" : "%s: %.3g",
             run->layout.gauge, run->gauge);
    for (char *gap = strchr(line, '_'); gap; gap = strchr(gap, '_'))
        *gap = ' ';
    ui_text(UI_WHITE, line);
}

static void show_contents(demo_panel *panel) {
    char why[2 * MESSAGE_SIZE];
    snprintf(why, sizeof why, "Because %s.", panel->run->info->why);
    show_selector(panel);
    demo_diagram_show(panel->run);
    ui_text(UI_GREY, why);
    if (*panel->failure)
        ui_text(UI_AMBER, panel->failure);
    if (ui_section("Reasons", false))
        show_reasons(panel);
    panel->plots = ui_section("Times", true);
    if (panel->plots)
        demo_plot_show(&panel->plot);
    if (panel->run->layout.gauge)
        show_gauge(panel->run);
    if (ui_section("Settings", true))
        show_settings(panel);
}

static void overlay(void *user) {
    demo_panel *panel = user;
    if (panel->ui == NOT_STARTED) {
        panel->ui = ui_open(demo_window_handle(panel->run->window)) ? STARTED : BROKEN;
        if (panel->ui == BROKEN)
            demo_say("Dear ImGui did not start, so there is no panel. It needs libGL.so.1");
    }
    if (panel->ui == BROKEN)
        return;
    panel->plots = false;
    ui_begin_frame();
    if (panel->visible) {
        char title[128];
        snprintf(title, sizeof title, "%s   (H hides this)", panel->run->demo->name);
        if (ui_begin_window(title))
            show_contents(panel);
        ui_end_window();
    }
    ui_end_frame();
    panel->has_mouse = ui_has_mouse();
    panel->has_keyboard = ui_has_keyboard();
    panel->has_open_list = ui_has_open_list();
}

// ---- Acting -------------------------------------------------------------------------------------

static void note_result(demo_panel *panel, bool succeeded) {
    snprintf(panel->failure, MESSAGE_SIZE, "%.*s", MESSAGE_SIZE - 1,
             succeeded ? "" : demo_last_said());
}

// A route that was unavailable is tried all the same, since what held it back may have gone.
static void take_route(demo_panel *panel, int route) {
    if (strcmp(routes[route], panel->run->info->route) == 0)
        return;
    note_result(panel, demo_run_change_route(panel->run, routes[route]));
    memcpy(panel->obstacles[route], panel->failure, MESSAGE_SIZE);
}

void demo_panel_obey(demo_panel *panel, demo_input *input) {
    if (panel->has_keyboard)
        input->keys = (demo_keys){0};
    input->keys.quit &= !panel->has_open_list;
    input->on_panel = panel->has_mouse;
    if (panel->has_mouse)
        input->drag_right = input->drag_down = input->scroll = 0;
    panel->visible ^= input->keys.toggle_panel;

    const wishes wished = panel->wishes;
    panel->wishes = (wishes){0};
    const int route = input->keys.digit ? input->keys.digit : wished.route;
    if (route >= 1 && route <= ROUTES)
        take_route(panel, route - 1);
    if (wished.new_quality)
        note_result(panel, demo_run_change_quality(panel->run, (demo_quality)wished.quality));
    if (wished.edit.param)
        note_result(panel, demo_run_change_param(panel->run, wished.edit.param, wished.edit.value));
}

bool demo_panel_is_visible(const demo_panel *panel) {
    return panel->visible;
}

bool demo_panel_plots(const demo_panel *panel) {
    return panel->plots;
}

void demo_panel_plot(demo_panel *panel, demo_timing timing) {
    demo_plot_add(&panel->plot, timing, panel->run->info->route);
}

demo_panel *demo_panel_create(demo_run *run) {
    demo_panel *panel = demo_processor_cpu.allocate(sizeof *panel);
    if (!panel)
        return NULL;
    *panel = (demo_panel){run, .visible = run->options.window.width >= NARROWEST_WINDOW};
    for (int i = 0; i < ROUTES; i++) {
        const char *obstacle = demo_run_route_obstacle(run, routes[i]);
        snprintf(panel->obstacles[i], MESSAGE_SIZE, "%s", obstacle ? obstacle : "");
    }
    demo_window_set_overlay(run->window, overlay, panel);
    return panel;
}

void demo_panel_destroy(demo_panel *panel) {
    const demo_run *run = panel->run;
    demo_window_set_overlay(run->window, NULL, NULL);
    if (panel->ui == STARTED) {
        if (demo_run_relays(run))
            demo_relay_enter_window(&run->relay);
        ui_close();
        if (demo_run_relays(run))
            demo_relay_leave_window(&run->relay);
    }
    free(panel);
}
