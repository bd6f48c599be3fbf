// The frame loop.
#pragma once

#include "demo/capture.h"

// Takes the steps that --frames asks for or, without that, runs until the window is closed.
bool demo_loop(demo_state *state, demo_video *video);
