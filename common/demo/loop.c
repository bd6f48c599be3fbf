// The frame loop.
#include "demo/display/loss.h"
#include "demo/interrupt.h"
#include "demo/run.h"

// A recording that cannot be written ends the loop, but the run's other files are still saved.
static bool record(demo_run *run) {
    demo_picture picture;
    if (!demo_canvas_read(&run->canvas, &picture))
        return false;
    run->video_failed = !demo_video_add(&run->video, picture);
    return true;
}

demo_input demo_run_poll(demo_run *run, bool idle) {
    if (!run->window)
        return (demo_input){0};
    demo_loss_begin_wait();
    const demo_input input = demo_window_poll(run->window, idle);
    demo_loss_end_wait();
    return input;
}

static bool show_in_window(demo_run *run, bool newest) {
    const demo_extent pixels = demo_window_pixels(run->window);
    if (demo_extent_is_empty(pixels))
        return true;
    if (demo_run_relays(run))
        return demo_relay_show(&run->relay, &run->canvas, pixels, newest);
    demo_canvas_show(&run->canvas, pixels);
    demo_window_swap(run->window);
    return demo_gl_check("showing a frame");
}

bool demo_run_present(demo_run *run, bool newest) {
    if (!run->window) {
        // Nothing else would keep GL's queue short, or make a frame's time include its drawing.
        glFinish();
        return demo_gl_check("finishing a frame");
    }
    demo_loss_begin_wait();
    const bool shown = show_in_window(run, newest);
    demo_loss_end_wait();
    return shown;
}

// A headless run that is only after its last picture need not draw the others.
static bool someone_sees(const demo_run *run) {
    const demo_options *options = &run->options;
    return run->window || options->record || options->report ||
           !(options->screenshot || run->wants_new_picture);
}

bool demo_run_take_steps(demo_run *run, double dt, int steps, demo_timing *timing) {
    if (run->channel && !someone_sees(run) && run->frames + 1 < run->options.frames)
        return demo_run_pass_unseen(run, dt);
    const double started = demo_now();
    if (!(timing ? demo_run_time_frame(run, dt, timing) : demo_run_advance(run, dt, steps)))
        return false;
    if (!run->channel || !someone_sees(run))
        return true;
    // A recording holds every step, so it cannot run a frame behind.
    const bool recording = run->options.record != NULL;
    const bool last = run->frames == run->options.frames;
    if ((!timing && !demo_run_paint(run, recording || last)) || (recording && !record(run)) ||
        !demo_run_present(run, last || timing))
        return false;
    if (timing)
        timing->ms[DEMO_STAGE_COPY] += run->relay.crossing_ms;
    demo_samples_add(&run->frame_ms, 1e3 * (demo_now() - started));
    return true;
}

bool demo_run_should_stop(const demo_run *run) {
    return demo_interrupted() || run->video_failed;
}

void demo_run_show_title(const demo_run *run, const char *activity) {
    char title[512];
    snprintf(title, sizeof title, "%s - %s, %s route - %s", run->demo->name, run->info->compute,
             run->info->route, activity);
    demo_window_set_title(run->window, title);
}

// A fixed run must be repeatable, so the window can be closed but not steered.
static bool run_fixed(demo_run *run) {
    const int64_t total = run->options.frames;
    const int batch =
        run->channel || run->layout.is_heavy ? 1 : demo_run_processor(run)->batch_steps;
    // A gauge may count from its first reading.
    if (run->options.report && total > 0 && !demo_run_measure(run))
        return false;
    while (run->frames < total && !demo_run_should_stop(run)) {
        const demo_input input = demo_run_poll(run, false);
        if (input.keys.quit || input.closed)
            break;
        demo_progress("frame", run->frames, total);
        const int64_t left = total - run->frames;
        if (!demo_run_take_steps(run, demo_run_fixed_dt(run), left < batch ? (int)left : batch,
                                 NULL))
            return false;
    }
    demo_progress_end();
    return true;
}

bool demo_run_loop(demo_run *run) {
    const bool interactive = run->options.frames < 0;
    if (run->window) {
        demo_run_show_title(run, "running");
        demo_window_show(run->window, interactive);
    }
    const bool ran = interactive ? demo_run_interact(run) : run_fixed(run);
    // A loss may first show as a failure of GL or, when ssh drops, as a hang-up signal.
    demo_loss_check();
    if (!ran || !demo_stopwatch_finish(&run->stopwatch))
        return false;
    // Undrawn, a frame is only its step, and the host's clock would time only the queueing of it.
    if (!run->channel)
        run->frame_ms = run->stopwatch.step_ms;
    return true;
}
