// The loop of a window that runs until it is closed.
#include <math.h>

#include "demo/change.h"
#include "demo/panel/panel.h"

// Where the quality follows the machine, it drops if most of some trial frames are too slow. A
// trial starts with the run, a larger picture, another processor or another quality.
enum {
    TRIAL_FRAMES = 9,
    SLOW_FRAME_MS = 30,
};

typedef struct trial {
    int frames_left;
    int slow_frames;
    double pixels; // what it was held for
    bool on_device;
    demo_quality quality;
} trial;

typedef struct pace {
    bool paused;
    double last_frame;  // when the last frame began
    double last_title;  // when the title was last updated
    int64_t last_count; // and the count of frames then
    trial trial;
} pace;

static bool is_on_trial(const demo_run *run, trial *self) {
    const double pixels = (double)run->canvas.size.width * run->canvas.size.height;
    if (pixels > self->pixels || run->info->on_device != self->on_device ||
        run->quality != self->quality)
        *self = (trial){TRIAL_FRAMES, 0, pixels, run->info->on_device, run->quality};
    return self->frames_left > 0 && demo_run_follows_machine(run) &&
           run->quality > DEMO_QUALITY_LOW;
}

static void judge(demo_run *run, trial *self, demo_timing timing) {
    // At a size that the user chose, only the drawing would get faster.
    double total = timing.ms[DEMO_STAGE_DRAW];
    if (demo_run_quality_sets_any(run, run->quality - 1))
        total += timing.ms[DEMO_STAGE_COMPUTE] + timing.ms[DEMO_STAGE_COPY];
    self->frames_left--;
    self->slow_frames += total > SLOW_FRAME_MS;
    if (self->slow_frames <= TRIAL_FRAMES / 2)
        return;
    self->frames_left = 0;
    if (demo_run_lower_quality(run))
        demo_say("frames took %.0f ms, so the quality is now %s; --quality sets it", total,
                 demo_quality_name(run->quality));
}

static bool take_frame(demo_run *run, demo_panel *panel, trial *trial_run, double dt) {
    // A gauge may count from its first reading, so that is taken even if nobody sees it.
    const bool wants_gauge = demo_panel_is_visible(panel) && demo_now() > run->gauge_due;
    if (run->layout.gauge && (wants_gauge || run->gauge_due == 0) && !demo_run_measure(run))
        return false;
    const bool on_trial = is_on_trial(run, trial_run);
    if (!on_trial && !demo_panel_plots(panel))
        return demo_run_take_steps(run, dt, 1, NULL);
    demo_timing timing;
    if (!demo_run_take_steps(run, dt, 1, &timing))
        return false;
    demo_panel_plot(panel, timing);
    if (on_trial)
        judge(run, trial_run, timing);
    return true;
}

// Where a frame is made from nothing but the time and the view, the mouse may still change it.
static bool show_paused(demo_run *run, const demo_input *input) {
    const bool steered = input->dragging || input->scroll != 0 || input->keys.reset_camera ||
                         input->drag_right != 0 || input->drag_down != 0;
    const bool shows_view = run->solver->skip && (run->solver->touch || run->input);
    return (!(steered && shows_view) || demo_run_resubmit(run, NULL)) &&
           demo_run_paint(run, true) && demo_run_present(run, true);
}

static bool obey(demo_run *run, const demo_input *input, demo_extent pixels) {
    // The canvas follows the window, except that a video's frames are all one size.
    if (!demo_extent_is_empty(pixels) && !run->options.record &&
        !(demo_canvas_resize(&run->canvas, pixels) && demo_run_follow_canvas(run)))
        return false;
    if (input->keys.reset_camera)
        run->orbit = run->layout.orbit;
    if (!run->solver->touch)
        demo_orbit_move(&run->orbit, input->drag_right, input->drag_down, input->scroll);
    else
        run->solver->touch(run->simulation,
                           (demo_touch){input->pointer, input->dragging && !input->on_panel,
                                        input->scroll, input->keys.reset_camera});
    // A picture that cannot be saved has been reported, and is no reason to end the show.
    if (input->keys.screenshot)
        demo_run_screenshot(run, NULL);
    run->hurried = input->dragging && !run->options.record;
    return true;
}

static double next_dt(const demo_run *run, pace *clock) {
    // After a stall, carry on and do not leap.
    const double longest_step = run->layout.longest_step > 0 ? run->layout.longest_step : 0.25;
    const double now = demo_now();
    const double elapsed = fmin(now - clock->last_frame, longest_step);
    clock->last_frame = now;
    return run->options.dt >= 0 || run->options.record ? demo_run_fixed_dt(run) : elapsed;
}

static void update_title(const demo_run *run, pace *clock, bool at_once) {
    const double elapsed = demo_now() - clock->last_title;
    if (elapsed < 1 && !at_once)
        return;
    char rate[64] = "running";
    if (!at_once)
        snprintf(rate, sizeof rate, "%.0f frames/s",
                 (double)(run->frames - clock->last_count) / elapsed);
    demo_run_show_title(run, clock->paused ? "paused" : rate);
    clock->last_title += elapsed;
    clock->last_count = run->frames;
}

static bool loop(demo_run *run, demo_panel *panel) {
    pace clock = {.last_frame = demo_now(), .last_title = demo_now()};
    while (!demo_run_should_stop(run)) {
        const bool idle = clock.paused || demo_extent_is_empty(demo_window_pixels(run->window));
        demo_input input = demo_run_poll(run, idle);
        demo_panel_obey(panel, &input);
        clock.paused ^= input.keys.toggle_pause;
        const demo_extent pixels = demo_window_pixels(run->window);
        if (!obey(run, &input, pixels))
            return false;
        if (input.keys.quit || input.closed)
            break;
        update_title(run, &clock, input.keys.toggle_pause);

        const double dt = next_dt(run, &clock);
        if (demo_extent_is_empty(pixels))
            continue;
        if (!(clock.paused ? show_paused(run, &input) : take_frame(run, panel, &clock.trial, dt)))
            return false;
    }
    return true;
}

bool demo_run_interact(demo_run *run) {
    demo_panel *panel = demo_panel_create(run);
    if (!panel)
        return false;
    const bool succeeded = loop(run, panel);
    demo_panel_destroy(panel);
    return succeeded;
}
