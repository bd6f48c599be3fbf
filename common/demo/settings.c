// Where a demo's settings come from. Each of these overrides the ones before it: the table's
// initial values, the quality, the preset, and what the user has set by flag or slider.
#include <string.h>

#include "demo/run.h"

static demo_param_set set_of(demo_run *run) {
    return (demo_param_set){run->demo->params, run->settings, &run->options.given};
}

void demo_run_lay_out(demo_run *run) {
    const demo_extent picture = run->canvas.framebuffer ? run->canvas.size : run->options.window;
    if (run->demo->follows_picture)
        *(demo_extent *)run->settings = demo_run_drawn_size(run, picture);
    run->layout = run->demo->layout(run->settings);
}

bool demo_run_set_quality(demo_run *run, demo_quality quality) {
    const demo *self = run->demo;
    const char *preset =
        self->presets ? self->presets[(int)demo_param_get(self->params, run->settings)] : NULL;
    run->quality = quality;
    if (!demo_params_reset(set_of(run)) ||
        !demo_params_suggest(set_of(run), self->qualities[quality]) ||
        !demo_params_suggest(set_of(run), preset))
        return false;
    demo_run_lay_out(run);
    return true;
}

static bool names(const char *flags, const demo_param *param) {
    char flag[64];
    snprintf(flag, sizeof flag, "--%s=", param->name);
    return flags && strstr(flags, flag);
}

bool demo_run_quality_sets_any(const demo_run *run, demo_quality quality) {
    const demo_param *params = run->demo->params;
    for (const demo_param *param = params; param->name; param++)
        if (names(run->demo->qualities[quality], param) &&
            !(run->options.given & demo_param_bit(params, param)))
            return true;
    return false;
}

static bool suit_cpu(demo_run *run) {
    if (!demo_params_suggest(set_of(run), run->demo->qualities[DEMO_QUALITY_MEDIUM]))
        return false;
    demo_run_lay_out(run);
    return true;
}

bool demo_run_suit_machine(demo_run *run) {
    if (run->options.quality != DEMO_QUALITY_AUTO || run->options.frames >= 0)
        return true;
    if (!run->window)
        return run->info->on_device || !run->demo->is_slow_on_cpu || suit_cpu(run);
    if (run->info->software_gl)
        return demo_run_set_quality(run, DEMO_QUALITY_LOW);
    return demo_run_set_quality(run,
                                run->info->on_device ? DEMO_QUALITY_HIGH : DEMO_QUALITY_MEDIUM);
}

bool demo_settings_put(demo_run *run, const demo_param *param, double value) {
    const demo_param *params = run->demo->params;
    demo_param_put(param, run->settings, value);
    run->options.given |= demo_param_bit(params, param);
    if (!demo_is_preset(run->demo, param))
        return true;
    // Whoever picks a preset wants to see it whole, though still at the size that they chose.
    for (int i = 0; demo_param_choice(param, i).text[0]; i++)
        for (const demo_param *other = params; other->name; other++)
            if (names(run->demo->presets[i], other) && strcmp(other->name, "size") != 0)
                run->options.given &= ~demo_param_bit(params, other);
    return demo_run_set_quality(run, run->quality);
}
