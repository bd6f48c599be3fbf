// The two frame loops, and the parts that they share.
#pragma once

#include "demo/capture.h"

// Takes the steps that --frames asks for, unless something stops it.
bool demo_loop_fixed(demo_state *state, demo_capture *capture);
// Runs until the window is closed.
bool demo_loop_interactive(demo_state *state, demo_capture *capture);

// Steps, draws, records and shows. With `timing` it takes one step, and times each stage.
bool demo_loop_frame(demo_state *state, demo_capture *capture, double dt, int steps,
                     demo_timing *timing);
bool demo_loop_should_stop(const demo_capture *capture);
void demo_loop_set_title(const demo_state *state, const char *activity);
