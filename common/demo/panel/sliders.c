#include "demo/panel/sliders.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "demo/panel/ui.h"

static bool show_choice(const ferry_param *param, const char *choices, double *value, bool dim) {
    int chosen = (int)*value;
    const bool changed = ui_choice(param->name, choices, &chosen, dim);
    *value = chosen;
    return changed;
}

static bool show_power_of_two(const ferry_param *param, double *value, bool dim) {
    char choices[512] = "";
    for (int64_t power = (int64_t)param->min; power <= (int64_t)param->max; power *= 2)
        snprintf(choices + strlen(choices), sizeof choices - strlen(choices), "|%lld",
                 (long long)power);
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

static bool show(const ferry_param *param, double *value, bool dim, demo_edit *held) {
    if (param->kind == PARAM_POWER_OF_TWO)
        return show_power_of_two(param, value, dim);
    if (param->kind == PARAM_CHOICE || param->kind == PARAM_SWITCH)
        return show_choice(param, param->kind == PARAM_CHOICE ? param->value : "off|on", value,
                           dim);
    return show_slider(param, value, dim, held);
}

demo_edit demo_sliders_show(const ferry_param *params, const void *fields, demo_edit *held) {
    demo_edit edit = {0};
    for (const ferry_param *param = params; param->name; param++) {
        double value = ferry_param_get(param, fields);
        if (isnan(value))
            continue;
        const char *idle = param->idle ? param->idle(fields) : NULL;
        if (show(param, &value, idle != NULL, held))
            edit = (demo_edit){param, value};
        char tip[512];
        snprintf(tip, sizeof tip, "--%s: %s%s%s", param->name, param->help,
                 idle ? "\n\nIt has no effect now: " : "", idle ? idle : "");
        ui_tip(tip);
    }
    return edit;
}
