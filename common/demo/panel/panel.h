// The panel over an interactive window.
//
// It is drawn in the window's GL context, which need not be the one that the demo draws in. So it
// only notes what the user asks for, and `demo_panel_obey` does it between frames.
#pragma once

#include "demo/run.h"

typedef struct demo_panel demo_panel;

demo_panel *demo_panel_create(demo_run *run);
void demo_panel_destroy(demo_panel *panel);

// Acts on the panel's widgets and keys, and takes from `input` what was meant for it. A change
// that fails is reported, and leaves the run as it was.
void demo_panel_obey(demo_panel *panel, demo_input *input);

bool demo_panel_is_visible(const demo_panel *panel);

// Whether the plot is in view, and so wants each frame's timing.
bool demo_panel_plots(const demo_panel *panel);
void demo_panel_plot(demo_panel *panel, demo_timing timing);
