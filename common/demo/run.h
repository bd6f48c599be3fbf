// One run of a demo, in order:
//
//     settings.c applies the preset and the quality
//     context.c  opens the GL context that draws
//     choose.c   opens Ferry, and says what was chosen
//     create.c   checks that it all fits, and allocates it
//     loop.c     steps and draws; interactive.c adds the user, and change.c does what they ask
//     finish.c   writes the files and verifies; rescue.c takes over if the window is lost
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
    double seconds;         // that it has simulated
    ferry_channel *channel; // where frames go when they are drawn
    demo_frame undrawn;     // and where they go when not
    ferry_channel *input;   // backwards, from the painter to the solver
    demo_frame last_frame;  // as the last step left it

    void *painter;
    demo_canvas canvas;
    demo_orbit orbit;
    bool hurried; // as in demo_camera
    demo_video video;
    bool video_failed;

    int64_t frames; // steps taken so far
    demo_samples frame_ms;
    demo_stopwatch stopwatch;
    double gauge;     // what the solver last measured, or NaN
    double gauge_due; // when it may measure again; 0 if it never has

    bool has_ended; // so that only freeing is left
    int exit_status;
} demo_run;

static inline bool demo_run_relays(const demo_run *run) {
    return run->window && run->headless.display;
}

static inline const demo_processor *demo_run_processor(const demo_run *run) {
    return demo_processor_of(run->info->stream);
}

static inline bool demo_run_follows_machine(const demo_run *run) {
    return run->options.quality == DEMO_QUALITY_AUTO && run->window && run->options.frames < 0;
}

// ---- settings.c ---------------------------------------------------------------------------------

// Each works out the settings and the layout again. `suit_machine` chooses the quality, if the run
// follows the machine.
bool demo_run_set_quality(demo_run *run, demo_quality quality);
bool demo_run_suit_machine(demo_run *run);

// The same, for the size of the picture.
void demo_run_lay_out(demo_run *run);

// Whether the quality sets a parameter that the user has not.
bool demo_run_quality_sets_any(const demo_run *run, demo_quality quality);

// Sets a parameter as the user's own choice.
bool demo_settings_put(demo_run *run, const demo_param *param, double value);

// ---- context.c and choose.c ---------------------------------------------------------------------

// Whether the flag, or else the environment, asks for this route.
bool demo_run_names_route(const demo_run *run, const char *route);

// What the run asks of ferry_open, but for its context.
ferry_desc demo_run_needs(demo_run *run);

// After a refusal: points to --draw compute, where that might let the route that was named work.
void demo_run_suggest_drawing_on_gpu(demo_run *run);

bool demo_run_open_context(demo_run *run);
bool demo_run_choose(demo_run *run);
void demo_run_announce(const demo_run *run);

// Puts another Ferry in place of the run's, which it does not close.
bool demo_run_reopen(demo_run *run, const char *route);
// Why the machine cannot have this route, or NULL if nothing short of trying it would tell.
const char *demo_run_route_obstacle(demo_run *run, const char *route);

// ---- create.c -----------------------------------------------------------------------------------

bool demo_run_create(demo_run *run);
// Frees whatever the run got as far as making.
void demo_run_destroy(demo_run *run);

// The parts are what a change may replace: the settings, Ferry with its stopwatch, the channels,
// the simulation and the painter. One makes those that are missing, and one frees those that `kept`
// does not share.
bool demo_run_make_parts(demo_run *run);
void demo_run_free_parts(demo_run *run, const demo_run *kept);

// Allocates `undrawn`, for a run that has no channel.
bool demo_run_make_undrawn_frame(demo_run *run, size_t bytes);

// ---- loop.c, interactive.c, finish.c and rescue.c -----------------------------------------------

typedef enum demo_stage {
    DEMO_STAGE_COMPUTE,
    DEMO_STAGE_COPY,
    DEMO_STAGE_DRAW,
    DEMO_STAGES,
} demo_stage;

typedef struct demo_timing {
    double ms[DEMO_STAGES];
} demo_timing;

bool demo_run_loop(demo_run *run);
bool demo_run_interact(demo_run *run);
bool demo_run_finish(demo_run *run);
// A demo_rescue, whose `user` is the run.
void demo_run_rescue(void *user, const char *cause);

// Steps, draws and shows. With `timing` it takes one step, and times each stage.
bool demo_run_take_steps(demo_run *run, double dt, int steps, demo_timing *timing);
// What the user has done, as demo_window_poll gives it. Nothing, if there is no window.
demo_input demo_run_poll(demo_run *run, bool idle);
// Shows the canvas. With `newest`, the window may not be left a frame behind.
bool demo_run_present(demo_run *run, bool newest);
bool demo_run_should_stop(const demo_run *run);
void demo_run_show_title(const demo_run *run, const char *activity);

// ---- Single frames: frame.c and paint.c ---------------------------------------------------------

// The seconds in a step, where they do not follow the wall clock.
double demo_run_fixed_dt(const demo_run *run);

// Takes `steps` timed steps of `dt`, and submits the last one's frame.
bool demo_run_advance(demo_run *run, double dt, int steps);

// Takes a step of which nothing will be drawn.
bool demo_run_pass_unseen(demo_run *run, double dt);

// Submits the present state again, and copies it to `state` unless that is NULL.
bool demo_run_resubmit(demo_run *run, float *state);

demo_extent demo_run_drawn_size(const demo_run *run, demo_extent picture);

// Draws on the canvas: the frame that is due or, with `newest`, the last one submitted.
bool demo_run_paint(demo_run *run, bool newest);

// Begins a frame of the input, if there is one, and draws it as it will be `dt` from now.
bool demo_run_paint_input(demo_run *run, double dt);

// Takes a step and paints it, letting each stage finish before the next starts.
bool demo_run_time_frame(demo_run *run, double dt, demo_timing *timing);

// Updates the gauge, if the demo has one.
bool demo_run_measure(demo_run *run);

// Saves the newest frame, under a new name if `path` is NULL.
bool demo_run_screenshot(demo_run *run, const char *path);
