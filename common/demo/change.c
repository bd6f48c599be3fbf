#include "demo/change.h"

#include <string.h>

#include "demo/memory.h"

// The run as it will be. It has settings of its own, and shares the rest until that is dropped.
static bool begin_change(demo_run *run, demo_run *next) {
    // The simulation may go on in another stream, so the old one must have finished with it.
    if (!demo_run_processor(run)->finish(run->info->stream) ||
        !demo_stopwatch_finish(&run->stopwatch))
        return false;
    *next = *run;
    // The report's times are for the run that it describes.
    next->frame_ms = next->stopwatch.step_ms = (demo_samples){0};
    next->settings = demo_processor_cpu.allocate(run->demo->settings_bytes);
    if (next->settings)
        memcpy(next->settings, run->settings, run->demo->settings_bytes);
    return next->settings != NULL;
}

static void start_afresh(demo_run *next) {
    next->channel = next->input = NULL;
    next->simulation = NULL;
    next->painter = NULL;
}

// The camera keeps its angle and distance, and follows what it looks at.
static void take_layout(demo_run *run) {
    demo_run_lay_out(run);
    memcpy(run->orbit.target, run->layout.orbit.target, sizeof run->orbit.target);
}

static bool can_restart(const demo_run *next) {
    if (next->layout.is_heavy && !next->info->on_device)
        return DEMO_FAIL(
            "at this size a step on the CPU would freeze the window; choose a smaller --size");
    return demo_memory_check_host(next);
}

// Makes what `next` lacks, and keeps whichever of the two runs is whole.
static bool end_change(demo_run *run, demo_run *next, bool ready) {
    take_layout(next);
    ready = ready && (next->simulation || can_restart(next)) && demo_run_make_parts(next);
    demo_run_free_parts(ready ? run : next, ready ? next : run);
    if (ready)
        *run = *next;
    return ready;
}

bool demo_run_change_route(demo_run *run, const char *route) {
    demo_run next;
    if (!begin_change(run, &next))
        return false;
    next.channel = next.input = NULL;
    next.stopwatch = (demo_stopwatch){0};
    bool ready = demo_run_reopen(&next, route);
    if (ready && next.info->device != run->info->device) {
        start_afresh(&next);
        ready = demo_run_suit_machine(&next);
    }
    if (!end_change(run, &next, ready))
        return false;
    demo_run_announce(run);
    return true;
}

static bool needs_restart(const demo_run *run, const demo_run *next) {
    for (const demo_param *param = run->demo->params; param->name; param++)
        if (demo_param_get(param, run->settings) != demo_param_get(param, next->settings) &&
            (param->effect == DEMO_RESTARTS || !run->solver->tune))
            return true;
    return false;
}

static bool tune_solver(const demo_run *run) {
    return !run->solver->tune ||
           run->solver->tune(run->simulation, run->settings, run->info->stream);
}

static bool end_change_of_quality(demo_run *run, demo_run *next, bool ready) {
    start_afresh(next);
    if (needs_restart(run, next))
        return end_change(run, next, ready);
    next->simulation = run->simulation;
    if (end_change(run, next, ready && tune_solver(next)))
        return true;
    tune_solver(run);
    return false;
}

bool demo_run_change_quality(demo_run *run, demo_quality asked) {
    demo_run next;
    if (!begin_change(run, &next))
        return false;
    next.options.quality = asked;
    return end_change_of_quality(run, &next,
                                 asked == DEMO_QUALITY_AUTO ? demo_run_suit_machine(&next)
                                                            : demo_run_set_quality(&next, asked));
}

bool demo_run_lower_quality(demo_run *run) {
    demo_run next;
    return begin_change(run, &next) &&
           end_change_of_quality(run, &next, demo_run_set_quality(&next, run->quality - 1));
}

static bool tune_painter(demo_run *run) {
    const demo_painter *painter = run->demo->painter;
    return !painter->tune || painter->tune(run->painter, run->settings);
}

static bool tune_to(demo_run *run, const demo_param *param, double value) {
    demo_settings_put(run, param, value);
    if (param->effect == DEMO_TUNES)
        run->gauge_due = 0;
    take_layout(run);
    return tune_painter(run) &&
           (param->effect == DEMO_REPAINTS || (tune_solver(run) && demo_run_resubmit(run, NULL)));
}

bool demo_run_change_param(demo_run *run, const demo_param *param, double value) {
    if (param->effect == DEMO_REPAINTS || (param->effect == DEMO_TUNES && run->solver->tune)) {
        const double old = demo_param_get(param, run->settings);
        if (tune_to(run, param, value))
            return true;
        tune_to(run, param, old);
        return false;
    }
    demo_run next;
    if (!begin_change(run, &next))
        return false;
    next.simulation = NULL;
    if (param->effect == DEMO_RESTARTS)
        start_afresh(&next);
    const bool ready = demo_settings_put(&next, param, value);
    if (demo_is_preset(run->demo, param))
        next.orbit = next.layout.orbit;
    return end_change(run, &next, ready) && tune_painter(run);
}

static bool resize(ferry_channel *channel, const ferry_channel_desc *image) {
    return !channel ||
           demo_ferry_succeeded(ferry_channel_resize_image(channel, image->width, image->height));
}

bool demo_run_follow_canvas(demo_run *run) {
    const demo_extent drawn = demo_run_drawn_size(run, run->canvas.size);
    if (!run->demo->follows_picture ||
        demo_extents_equal(drawn, *(const demo_extent *)run->settings))
        return true;
    take_layout(run);
    return demo_run_processor(run)->finish(run->info->stream) &&
           resize(run->channel, &run->layout.channel) && resize(run->input, &run->layout.channel) &&
           tune_solver(run) && demo_run_resubmit(run, NULL);
}
