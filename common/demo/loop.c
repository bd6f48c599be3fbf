#include "demo/loop.h"

#include <math.h>

#include "base/os.h"
#include "demo/change.h"
#include "demo/snapshot.h"

// A headless run that is only after its last picture need not draw the others.
static bool needs_every_picture(const demo_state *state) {
    const demo_options *options = state->options;
    if (options->serve)
        return options->record != NULL;
    return ferry_display_is_watched(state->display) || options->record || options->report ||
           !(options->screenshot || options->wants_new_picture);
}

// Steps, draws, records and shows. With `timing` it takes one step, and times each stage.
static bool run_frame(demo_state *state, demo_video *video, double dt, int steps,
                      demo_timing *timing) {
    const bool last = state->frames + steps == state->options->frames;
    const double started = ferry_now();
    // A recording holds every step, so it cannot run a frame behind.
    const bool recording = state->options->record != NULL;
    const bool drawn =
        timing ? demo_state_time_frame(state, dt, timing)
               : demo_state_advance(state, dt, steps) && demo_state_draw(state, recording || last);
    if (!drawn || (recording && !demo_capture_record(state, video)) ||
        !demo_state_present(state, last || timing ? FERRY_PRESENT_AT_ONCE : 0))
        return false;
    if (timing)
        timing->ms[DEMO_STAGE_COPY] += ferry_display_crossing_ms(state->display);
    ferry_samples_add(&state->frame_ms, 1e3 * (ferry_now() - started));
    return true;
}

// A video that cannot be written has been closed.
static bool should_stop(const demo_state *state, const demo_video *video) {
    return ferry_interrupted() || (state->options->record && !video->output.file);
}

static void set_title(const demo_state *state, const char *activity) {
    ferry_display_set_title(
        state->display, state->settings.demo->name,
        ferry_sprintf("%s, %s route - %s", state->info->compute, state->info->route, activity)
            .text);
}

static bool run_fixed_frame(demo_state *state, demo_video *video, int steps, bool is_wanted) {
    const double dt = demo_options_fixed_dt(state->options);
    if (state->display && (is_wanted || needs_every_picture(state)))
        return run_frame(state, video, dt, steps, NULL);
    const bool last = state->frames + steps == state->options->frames;
    return last || !state->display ? demo_state_advance(state, dt, steps)
                                   : demo_state_skip(state, dt);
}

// A fixed run must be repeatable, so the window can be closed but not steered.
static bool run_fixed(demo_state *state, demo_video *video) {
    const demo_options *options = state->options;
    // Timing a step costs a GPU about as much as a short step does, so 50 are timed as one.
    const bool batches =
        state->info->on_device && !state->display && state->settings.layout.cost < DEMO_HEAVY;
    // A metric may count from its first reading.
    if (options->report && options->frames > 0 && !demo_state_measure(state))
        return false;
    while (state->frames < options->frames && !should_stop(state, video)) {
        demo_input input = {0};
        const ferry_input *polled = ferry_display_is_watched(state->display)
                                        ? ferry_display_poll(state->display, true, 0)
                                        : NULL;
        if (polled)
            demo_input_add(&input, polled);
        if (input.keys.quit || input.closed)
            break;
        ferry_progress("frame", state->frames, options->frames);
        const int64_t left = options->frames - state->frames, batch = batches ? 50 : 1;
        if (!run_fixed_frame(state, video, (int)(left < batch ? left : batch),
                             polled && polled->wanted))
            return false;
    }
    ferry_progress_end();
    return true;
}

// ---- A run that goes on until it is ended -------------------------------------------------------

// On auto, the quality drops if most of some trial frames are too slow. A trial starts with the
// run, a larger picture, another device or another quality.
enum {
    TRIAL_FRAMES = 9,
    SLOW_FRAME_MS = 30,
};

typedef struct session {
    demo_state *state;
    demo_video *video;
    demo_panel *panel;
    demo_snapshot snapshot;
    demo_commands commands; // the panel's latest

    demo_input input;

    bool paused;
    bool is_stale;      // the input has changed something that has not been shown
    double last_frame;  // when the last frame began
    double last_title;  // when the title was last updated
    int64_t last_count; // and the count of frames then
    double metric_due;  // when the solver may measure again; 0 if it must

    struct trial {
        int frames_left;
        int slow_frames;
        double pixels; // what it was held for
        bool on_device;
        demo_quality quality;
    } trial;
} session;

static bool note_change(session *self, bool succeeded) {
    FERRY_SET(self->snapshot.failure.text, "%s", succeeded ? "" : ferry_last_said());
    self->metric_due = 0;
    return succeeded;
}

// A part that is on the CPU stays there while others are on GPUs, whichever route those take.
static bool takes_route(const demo_ferries *ferries, ferry_route route) {
    bool some_do = false;
    for (int i = 0; i < ferries->count; i++) {
        const ferry_info *info = ferry_get_info(ferries->each[i]);
        if (info->on_device && info->route_index != (int)route)
            return false;
        some_do |= info->route_index == (int)route;
    }
    return some_do;
}

static void carry_out(session *self, demo_commands commands) {
    demo_state *state = self->state;
    // A route that was unavailable is tried all the same, since what held it back may have gone.
    if (commands.route != FERRY_ROUTE_NONE && !takes_route(&state->ferries, commands.route)) {
        struct demo_route_status *status = &self->snapshot.routes[commands.route];
        status->unavailable = !note_change(self, demo_change_route(state, commands.route));
        status->why = self->snapshot.failure;
    }
    demo_device_list devices;
    ferry_request request;
    if (commands.new_devices &&
        note_change(self, demo_device_list_parse(&devices, commands.devices) &&
                              demo_device_list_request(&devices, "auto", &request) &&
                              demo_change_devices(state, &devices)))
        demo_snapshot_weigh_routes(&self->snapshot, state);
    if (commands.new_depth)
        note_change(self, demo_change_depth(state, commands.depth));
    state->tinted ^= commands.toggle_tint;
    if (commands.new_quality)
        note_change(self, demo_change_quality(state, commands.quality,
                                              commands.quality == DEMO_QUALITY_AUTO));
    if (commands.edit.param)
        note_change(self, demo_change_param(state, commands.edit.param, commands.edit.value));
}

static bool is_on_trial(const demo_state *state, struct trial *trial) {
    const demo_settings *settings = &state->settings;
    const double pixels = (double)settings->canvas.width * settings->canvas.height;
    if (pixels > trial->pixels || state->info->on_device != trial->on_device ||
        settings->quality != trial->quality)
        *trial = (struct trial){TRIAL_FRAMES, 0, pixels, state->info->on_device, settings->quality};
    return trial->frames_left > 0 && settings->auto_quality && settings->quality > DEMO_QUALITY_LOW;
}

static void check_frame_time(session *self, demo_timing timing) {
    demo_state *state = self->state;
    // At a size that the user chose, only the drawing would get faster.
    double total = timing.ms[DEMO_STAGE_DRAW];
    if (demo_settings_follow(&state->settings, state->settings.quality - 1))
        total += timing.ms[DEMO_STAGE_COMPUTE] + timing.ms[DEMO_STAGE_COPY];
    self->trial.frames_left--;
    self->trial.slow_frames += total > SLOW_FRAME_MS;
    if (self->trial.slow_frames <= TRIAL_FRAMES / 2)
        return;
    self->trial.frames_left = 0;
    self->metric_due = 0;
    if (demo_change_quality(state, state->settings.quality - 1, true))
        ferry_say("frames took %.0f ms, so the quality is now %s; --quality sets it", total,
                  demo_quality_name(state->settings.quality));
}

// A metric may count from its first reading, so that one is taken even if nobody sees it. After
// that, measuring is kept to a twentieth of the time.
static bool measure(session *self) {
    const double started = ferry_now();
    if (self->metric_due > 0 && !(self->commands.wants_metric && started > self->metric_due))
        return true;
    const bool measured = demo_state_measure(self->state);
    self->metric_due = started + fmax(20 * (ferry_now() - started), 0.5);
    return measured;
}

static bool start_traced_frame(session *self) {
    const demo_state *state = self->state;
    bool is_new = false;
    if (!demo_tracer_read(state->tracer, &is_new))
        return false;
    if (is_new)
        demo_plot_add(&self->snapshot.plot,
                      demo_timeline_timing(demo_tracer_timeline(state->tracer)),
                      state->info->route);
    return demo_tracer_start_frame(state->tracer, state->simulation);
}

static bool take_frame(session *self, double dt) {
    const bool on_trial = is_on_trial(self->state, &self->trial);
    demo_state *state = self->state;
    demo_timing timing = {0};
    if (on_trial || !self->commands.wants_times)
        demo_tracer_cancel(state->tracer);
    if (!measure(self) || (!on_trial && self->commands.wants_times && !start_traced_frame(self)))
        return false;
    if (!run_frame(state, self->video, dt, 1, on_trial ? &timing : NULL) ||
        !demo_tracer_end_frame(state->tracer))
        return false;
    if (on_trial)
        check_frame_time(self, timing);
    return true;
}

// Where a frame is made from nothing but the time and the view, the mouse may still change it.
static bool show_paused(session *self, const demo_input *input, bool changed) {
    demo_state *state = self->state;
    demo_tracer_cancel(state->tracer);
    const demo_solver *solver = state->simulation->solver;
    const bool steered = input->dragging || input->scroll != 0 || input->keys.reset_camera ||
                         input->drag_right != 0 || input->drag_down != 0;
    const bool shows_view = solver->skip && (solver->steer || state->settings.demo->send);
    if (steered && shows_view)
        self->metric_due = 0;
    return (!(steered && shows_view) || demo_state_resubmit(state, NULL)) && measure(self) &&
           demo_state_draw(state, true) &&
           demo_state_present(state,
                              FERRY_PRESENT_AT_ONCE | (changed ? 0 : FERRY_PRESENT_UNCHANGED));
}

static void apply_input(demo_state *state, const demo_input *input) {
    const demo_simulation *simulation = state->simulation;
    if (input->keys.reset_camera)
        state->orbit = state->settings.layout.orbit;
    if (state->orbit.distance > 0)
        demo_orbit_move(&state->orbit, input->drag_right, input->drag_down, input->scroll);
    if (simulation->solver->steer)
        simulation->solver->steer(
            simulation->self, (demo_pointer){input->pointer, input->dragging && !input->on_panel,
                                             input->scroll, input->keys.reset_camera});
    // A picture that cannot be saved has been reported, and is no reason to end the show.
    if (input->keys.screenshot)
        demo_capture_screenshot(state, NULL);
}

static double next_dt(session *self) {
    const demo_options *options = self->state->options;
    // After a stall, carry on and do not leap.
    const double longest = self->state->settings.layout.longest_step, now = ferry_now();
    const double elapsed = fmin(now - self->last_frame, longest > 0 ? longest : 0.25);
    self->last_frame = now;
    return options->dt >= 0 || options->record ? demo_options_fixed_dt(options) : elapsed;
}

static void update_title(session *self, bool at_once) {
    const double elapsed = ferry_now() - self->last_title;
    if (elapsed < 1 && !at_once)
        return;
    char rate[64] = "running";
    if (!at_once)
        FERRY_SET(rate, "%.0f frames/s",
                  (double)(self->state->frames - self->last_count) / elapsed);
    set_title(self->state, self->paused ? "paused" : rate);
    self->last_title += elapsed;
    self->last_count = self->state->frames;
}

// The input gathers until a picture is wanted, and then all of it counts at once.
static bool answer(session *self, const ferry_input *polled, bool changed, bool *ends) {
    demo_state *state = self->state;
    demo_input input = demo_input_take(&self->input);
    self->commands = demo_panel_commands(self->panel, &input);
    carry_out(self, self->commands);
    self->paused ^= input.keys.toggle_pause;
    // The canvas follows the screen, except that a video's frames are all one size.
    const ferry_extent size = state->options->record
                                  ? state->settings.canvas
                                  : (ferry_extent){polled->width, polled->height};
    changed |= input.touched || !ferry_extents_equal(size, state->settings.canvas);
    if (!demo_change_canvas(state, size))
        return false;
    apply_input(state, &input);
    const bool is_starting = state->frames == 0 && !self->paused;
    state->is_hurried = (input.dragging || is_starting) && !state->options->record;
    *ends = input.keys.quit || input.closed;
    self->is_stale = !polled->wanted;
    if (input.keys.toggle_pause)
        update_title(self, true);
    if (*ends || !polled->wanted)
        return true;
    // A video has no panel in it.
    state->covered = state->options->record ? 0 : self->commands.covered;
    demo_snapshot_take(&self->snapshot, state);
    const double dt = next_dt(self);
    return self->paused ? show_paused(self, &input, changed) : take_frame(self, dt);
}

static bool run_session(session *self) {
    const double signal_seconds = 0.1; // a signal does not end a poll
    for (bool ends = false; !ends && !should_stop(self->state, self->video);) {
        const bool changed = !self->paused || self->is_stale || self->input.touched ||
                             demo_panel_is_unsettled(self->panel);
        const ferry_input *polled =
            ferry_display_poll(self->state->display, changed, signal_seconds);
        demo_input_add(&self->input, polled);
        demo_panel_hear(self->panel, polled);
        const bool is_due = polled->wanted || self->input.keys.quit || self->input.closed;
        if (is_due && !answer(self, polled, changed, &ends))
            return false;
        if (polled->viewers == 0)
            next_dt(self); // time stands still
        update_title(self, false);
    }
    return true;
}

bool demo_loop(demo_state *state, demo_video *video) {
    if (state->display)
        set_title(state, "running");
    if (state->options->frames >= 0)
        return run_fixed(state, video);

    session self = {state, video, .last_frame = ferry_now(), .last_title = ferry_now()};
    demo_snapshot_weigh_routes(&self.snapshot, state);
    demo_snapshot_take(&self.snapshot, state);
    self.panel = demo_panel_create(&self.snapshot, state->options->text_size, state->display);
    return self.panel && run_session(&self);
}
