// Changing a run between two frames. What a change needs is made before what it replaces is freed,
// so one that fails says why, and leaves the run as it was.
#pragma once

#include "demo/run.h"

// The simulation carries on, unless it has to move between the CPU and a GPU.
bool demo_run_change_route(demo_run *run, const char *route);

bool demo_run_change_param(demo_run *run, const demo_param *param, double value);

// To what the user asks for, which may be auto; or by one level, leaving it on auto.
bool demo_run_change_quality(demo_run *run, demo_quality asked);
bool demo_run_lower_quality(demo_run *run);

// Resizes the frames of a demo that follows the picture. If this fails, the run cannot go on.
bool demo_run_follow_canvas(demo_run *run);
