// One run of a demo, in order:
//
//     context.c  opens the GL context that draws
//     choose.c   opens Ferry, and says what was chosen
//     create.c   checks that it all fits, and allocates it
//     loop.c     steps and draws
//     finish.c   writes the files and verifies
#pragma once

#include "demo/compute/stopwatch.h"
#include "demo/display/relay.h"
#include "demo/options.h"

typedef struct demo_run {
    const demo *demo;
    void *settings;
    demo_options options;
    demo_quality quality; // never auto
    demo_layout layout;

    // With --draw none there is neither. With both, the headless context draws for the window.
    demo_window *window;
    demo_headless headless;
    demo_relay relay;
    char window_renderer[256];
    int drawing_device;     // the CUDA GPU that is known to draw, or -1
    bool wants_new_picture; // nobody sees this run, and nothing else would come of it

    ferry *ferry;
    const ferry_info *info;

    const demo_solver *solver;
    void *simulation;
    ferry_channel *channel; // where frames go when they are drawn
    void *undrawn_frame;    // and where they go when not

    void *painter;
    demo_canvas canvas;
    demo_orbit orbit;
    demo_video video;
    bool video_failed;

    int64_t frames; // steps taken so far
    demo_samples frame_ms;
    demo_stopwatch stopwatch;
} demo_run;

static inline bool demo_run_relays(const demo_run *run) {
    return run->window && run->headless.display;
}

// What the run asks of ferry_open, but for its context.
ferry_desc demo_run_needs(demo_run *run);

// After a refusal: points to --draw compute, where that might let the route that was named work.
void demo_run_suggest_drawing_on_gpu(demo_run *run);

bool demo_run_open_context(demo_run *run);
bool demo_run_choose(demo_run *run);
bool demo_run_create(demo_run *run);
bool demo_run_loop(demo_run *run);
bool demo_run_finish(demo_run *run);
// Frees whatever the calls above got as far as making.
void demo_run_destroy(demo_run *run);

// ---- Single frames: frame.c ---------------------------------------------------------------------

// The seconds in a step, where they do not follow the wall clock.
double demo_run_fixed_dt(const demo_run *run);

// Takes `steps` timed steps of `dt`, and submits the last one's frame.
bool demo_run_advance(demo_run *run, double dt, int steps);

// Submits the present state again, and copies it to `state` unless that is NULL.
bool demo_run_resubmit(demo_run *run, float *state);

// Draws on the canvas: the frame that is due or, with `newest`, the last one submitted.
bool demo_run_paint(demo_run *run, bool newest);

// Saves the newest frame, under a new name if `path` is NULL.
bool demo_run_screenshot(demo_run *run, const char *path);
