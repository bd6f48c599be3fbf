// Everything that a running demo is made of. A state is built whole. A change builds another beside
// it and swaps the two, so one that fails says why and leaves the demo as it was.
#pragma once

#include "demo/route.h"
#include "demo/simulation.h"
#include "demo/tracer.h"

typedef struct demo_state {
    // These outlive it.
    const demo_options *options;
    ferry_display *display; // NULL if nothing is drawn

    demo_settings settings;
    demo_ferries ferries;
    const ferry_info *info; // the first part's
    // The layout's or, where the work is split, one for each part's range of the first.
    ferry_channel *channels[DEMO_MAX_PARTS];
    demo_simulation *simulation;
    demo_graph *graph;
    // Only a run that the user steers has these, and the second only if it splits an image.
    demo_tracer *tracer;
    demo_graph *tint_graph;

    demo_orbit orbit;
    bool is_hurried;        // as in demo_camera
    float covered;          // the share of the picture's width that the panel hides
    bool tinted;            // by part
    int64_t frames;         // steps so far, through every change
    ferry_samples frame_ms; // since the last change
} demo_state;

// The parts that a new state can take over from the old.
enum {
    DEMO_KEEP_SIMULATION = 1,
    DEMO_KEEP_DRAWING = 2,
    DEMO_KEEP_FERRY = 4,
};

// Builds the rest of a state whose first four fields are set. Follow it with destroy either way.
bool demo_state_build(demo_state *self);
void demo_state_destroy(demo_state *self, unsigned keep);

// Gives the display's canvas the size that the settings have.
bool demo_state_fit_canvas(demo_state *self);

// Replaces the state by one with these settings. Given other ferries, it takes those over too, even
// if it fails.
bool demo_state_replace(demo_state *self, const demo_settings *settings, const demo_ferries *other,
                        unsigned keep);

// ---- Frames -------------------------------------------------------------------------------------

// Takes `steps` steps of `dt`, and submits the last one's frame.
bool demo_state_advance(demo_state *self, double dt, int steps);
// Takes a step of which nothing will be drawn.
bool demo_state_skip(demo_state *self, double dt);
// Submits the present state again, and copies it to `state` unless that is NULL.
bool demo_state_resubmit(demo_state *self, float *state);
// Draws on the canvas: the frame that is due or, with `newest`, the last one submitted.
bool demo_state_draw(demo_state *self, bool newest);
// Shows the canvas, with ferry_display_present's flags.
bool demo_state_present(demo_state *self, unsigned flags);
// Takes a step and draws it, letting each stage finish before the next starts. So it gives the
// times at once, where the tracer gives them some frames later.
bool demo_state_time_frame(demo_state *self, double dt, demo_timing *timing);
// Updates the simulation's metric, if it has one.
bool demo_state_measure(demo_state *self);
