// One frame's journey: from a solver, through a channel, to the canvas.
#include <math.h>

#include "demo/run.h"

// The memory for the next step to fill, or NULL.
static void *begin_frame(demo_run *run) {
    if (!run->channel)
        return run->undrawn_frame;
    const ferry_frame *frame = NULL;
    return demo_ferry_succeeded(ferry_channel_begin(run->channel, &frame)) ? frame->data : NULL;
}

static bool submit_frame(demo_run *run) {
    return !run->channel || demo_ferry_succeeded(ferry_channel_submit(run->channel));
}

double demo_run_fixed_dt(const demo_run *run) {
    return run->options.dt >= 0 ? run->options.dt : DEMO_DEFAULT_DT;
}

bool demo_run_advance(demo_run *run, double dt, int steps) {
    void *frame = begin_frame(run);
    if (!frame || !demo_stopwatch_start(&run->stopwatch))
        return false;
    for (int i = 0; i < steps; i++)
        if (!run->solver->step(run->simulation, dt, frame, run->info->stream))
            return false;
    run->frames += steps;
    return demo_stopwatch_stop(&run->stopwatch, steps) && submit_frame(run);
}

bool demo_run_resubmit(demo_run *run, float *state) {
    void *frame = begin_frame(run);
    return frame && run->solver->step(run->simulation, 0, frame, run->info->stream) &&
           (!state || run->solver->read(run->simulation, frame, state, run->info->stream)) &&
           submit_frame(run);
}

demo_extent demo_run_drawn_size(const demo_run *run, demo_extent picture) {
    const double most = run->demo->most_pixels[run->quality];
    const double scale = most > 0 ? fmin(sqrt(most / picture.width / picture.height), 1) : 1;
    return (demo_extent){(int)fmax(round(scale * picture.width), 1),
                         (int)fmax(round(scale * picture.height), 1)};
}

bool demo_run_paint(demo_run *run, bool newest) {
    const ferry_view *view = NULL;
    if (!demo_ferry_succeeded(
            (newest ? ferry_channel_drain : ferry_channel_view)(run->channel, &view)))
        return false;
    demo_camera camera = demo_orbit_camera(&run->orbit, run->canvas.size);
    camera.framebuffer = run->canvas.framebuffer;
    camera.drawn = demo_run_drawn_size(run, run->canvas.size);
    camera.hurried = run->hurried;
    demo_canvas_bind(&run->canvas);
    return run->demo->painter->draw(run->painter, view, &camera) && demo_gl_check("drawing");
}

// Whatever passes between asking for a frame and GL's having it, and is not the step, is the copy.
bool demo_run_time_frame(demo_run *run, double dt, demo_timing *timing) {
    glFinish();
    const double started = demo_now();
    const ferry_view *view = NULL;
    if (!demo_run_advance(run, dt, 1) ||
        !demo_ferry_succeeded(ferry_channel_drain(run->channel, &view)))
        return false;
    glFinish();
    const double arrived = demo_now();
    if (!demo_run_paint(run, true))
        return false;
    glFinish();
    timing->ms[DEMO_STAGE_DRAW] = 1e3 * (demo_now() - arrived);
    if (!demo_stopwatch_finish(&run->stopwatch))
        return false;
    timing->ms[DEMO_STAGE_COMPUTE] = run->stopwatch.last_ms;
    timing->ms[DEMO_STAGE_COPY] = fmax(1e3 * (arrived - started) - run->stopwatch.last_ms, 0);
    return true;
}

// Measuring is kept to a twentieth of the time.
bool demo_run_measure(demo_run *run) {
    const double started = demo_now();
    if (run->layout.gauge && !run->solver->measure(run->simulation, &run->gauge, run->info->stream))
        return false;
    run->gauge_due = started + fmax(20 * (demo_now() - started), 0.5);
    return true;
}

bool demo_run_screenshot(demo_run *run, const char *path) {
    char new_name[PATH_MAX];
    if (!path)
        demo_output_new_picture_name(run->demo->name, new_name);
    demo_picture picture;
    run->hurried = false;
    if (!demo_run_paint(run, true) || !demo_canvas_read(&run->canvas, &picture) ||
        !demo_save_png(path ? path : new_name, picture))
        return false;
    if (!path)
        demo_say("saved %s", new_name);
    return true;
}
