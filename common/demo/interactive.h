// The loop of a window that runs until it is closed.
#pragma once

#include "demo/capture.h"

bool demo_loop_interactive(demo_state *state, demo_capture *capture);
