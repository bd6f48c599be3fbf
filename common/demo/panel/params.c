// A widget for each row of the demo's parameter table.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "demo/options.h"
#include "demo/panel/ui.h"
#include "demo/panel/view.h"

static const char *label_of(const ferry_param *param) {
    return param->label ? param->label : param->name;
}

static bool show_choice(const ferry_param *param, const char *choices, double *value, bool dim) {
    int chosen = (int)*value;
    const bool changed = ui_choice(label_of(param), choices, &chosen, dim);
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

static ui_range range_of(const ferry_param *param, bool follows) {
    // A range from 0 needs the digits, and perhaps the scale, to reach its usual value.
    const double usual = param->initial ? fabs(strtod(param->initial, NULL)) : 0;
    const double least = param->min > 0                 ? param->min
                         : param->min == 0 && usual > 0 ? usual
                                                        : param->max;
    const double finest = fmin(least / 10, param->max / 100);
    const int decimals = param->kind == PARAM_INTEGER ? 0 : (int)fmax(ceil(-log10(finest)), 0);
    // What --help shows after the flag is a unit, unless it is a single letter.
    ui_range range = {param->min, param->max, param->max > 50 * least};
    FERRY_SET(range.format, "%%.%df %s", decimals, param->value[1] ? param->value : "");
    for (char *letter = range.format; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    // A run moves a value by far less than a hand can.
    if (follows)
        FERRY_SET(range.format, "%%.6f");
    return range;
}

static bool show_slider(const ferry_param *param, ui_range range, double *value, bool dim,
                        demo_edit *held) {
    if (held->param == param)
        *value = held->value;
    const bool moved = ui_slider(label_of(param), range, value, dim);
    if (param->effect != PARAM_RESTARTS)
        return moved;
    if (moved)
        *held = (demo_edit){param, *value};
    if (held->param != param || !ui_just_released())
        return false;
    held->param = NULL;
    return true;
}

// Why the parameter has no effect now, or NULL.
static const char *why_idle(const demo_snapshot *snapshot, const ferry_param *param) {
    const demo *owner = snapshot->settings->demo;
    const char *why = param->idle ? param->idle(snapshot->settings->fields) : NULL;
    if (why || !owner->idle_on)
        return why;
    const demo_setup setup = demo_settings_setup(snapshot->settings);
    return owner->idle_on(param, &setup, snapshot->parts[0]->on_device,
                          snapshot->simulation->part_count);
}

static void show_param(const demo_snapshot *snapshot, const ferry_param *param, demo_edit *held,
                       demo_commands *commands) {
    const double now = demo_simulation_follow(snapshot->simulation, param);
    double value = isnan(now) ? ferry_param_get(param, snapshot->settings->fields) : now;
    if (isnan(value))
        return;
    const char *idle = why_idle(snapshot, param);
    bool changed = false;
    if (param->kind == PARAM_POWER_OF_TWO)
        changed = show_power_of_two(param, &value, idle);
    else if (param->kind == PARAM_CHOICE || param->kind == PARAM_SWITCH)
        changed = show_choice(param, param->value ? param->value : "off|on", &value, idle);
    else
        changed = show_slider(param, range_of(param, !isnan(now)), &value, idle, held);
    if (changed)
        commands->edit = (demo_edit){param, value};
    ui_tip(ferry_sprintf("--%s: %s%s%s", param->name, param->help,
                         idle ? "\n\nIt has no effect now: " : "", idle ? idle : "")
               .text);
}

void demo_params_show(const demo_snapshot *snapshot, demo_edit *held, demo_commands *commands) {
    const demo_settings *settings = snapshot->settings;
    for (const ferry_param *param = settings->demo->params; param->name; param++)
        show_param(snapshot, param, held, commands);
    char choices[64];
    FERRY_SET(choices, DEMO_QUALITY_CHOICES " (now %s)", demo_quality_name(settings->quality));
    int quality = (int)(settings->auto_quality ? DEMO_QUALITY_AUTO : settings->quality);
    commands->new_quality = ui_choice("quality", choices, &quality, false);
    commands->quality = (demo_quality)quality;
}
