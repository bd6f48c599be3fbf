#include "demo/loop.h"

#include "base/interrupt.h"

// A headless run that is only after its last picture need not draw the others.
static bool someone_sees(const demo_state *state, const demo_capture *capture) {
    const demo_options *options = state->options;
    return ferry_display_is_watched(state->display) || options->record || options->report ||
           !(options->screenshot || capture->wants_new_picture);
}

bool demo_loop_frame(demo_state *state, demo_capture *capture, double dt, int steps,
                     demo_timing *timing) {
    const bool last = state->frames + steps == state->options->frames;
    if (!state->display)
        return demo_state_advance(state, dt, steps);
    if (!someone_sees(state, capture))
        return last ? demo_state_advance(state, dt, steps) : demo_state_skip(state, dt);

    const double started = ferry_now();
    // A recording holds every step, so it cannot run a frame behind.
    const bool recording = state->options->record != NULL;
    const bool drawn =
        timing ? demo_state_time_frame(state, dt, timing)
               : demo_state_advance(state, dt, steps) && demo_state_draw(state, recording || last);
    if (!drawn || (recording && !demo_capture_record(capture, state)) ||
        !ferry_display_present(state->display, last || timing))
        return false;
    if (timing)
        timing->ms[DEMO_STAGE_COPY] += state->display->readback.crossing_ms;
    ferry_samples_add(&state->frame_ms, 1e3 * (ferry_now() - started));
    return true;
}

bool demo_loop_should_stop(const demo_capture *capture) {
    return ferry_interrupted() || capture->video_failed;
}

void demo_loop_set_title(const demo_state *state, const char *activity) {
    char title[512];
    FERRY_SET(title, "%s - %s, %s route - %s", state->settings.demo->name, state->info->compute,
              state->info->route, activity);
    state->display->backend->set_title(title);
}

// A fixed run must be repeatable, so the window can be closed but not steered.
bool demo_loop_fixed(demo_state *state, demo_capture *capture) {
    const demo_options *options = state->options;
    // Timing a step costs a GPU about as much as a short step does, so 50 are timed as one.
    const bool batches =
        state->info->on_device && !state->display && state->settings.layout.cost < DEMO_HEAVY;
    // A metric may count from its first reading.
    if (options->report && options->frames > 0 && !demo_state_measure(state))
        return false;
    while (state->frames < options->frames && !demo_loop_should_stop(capture)) {
        const ferry_input input = ferry_display_poll(state->display, false);
        if (input.keys.quit || input.closed)
            break;
        ferry_progress("frame", state->frames, options->frames);
        const int64_t left = options->frames - state->frames, batch = batches ? 50 : 1;
        if (!demo_loop_frame(state, capture, demo_options_fixed_dt(options),
                             (int)(left < batch ? left : batch), NULL))
            return false;
    }
    ferry_progress_end();
    return true;
}
