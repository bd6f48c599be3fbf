// Opening Ferry for a demo, and saying what it chose. `display` is NULL if nothing is drawn.
#pragma once

#include "demo/options.h"
#include "demo/settings.h"

// Loads cuFFT if the solver will need it. If that fails, the options turn to the CPU or, where a
// GPU was asked for, the run is refused.
bool demo_route_load_libraries(demo_options *options, const demo_settings *settings);

// What the run asks of ferry_open.
ferry_desc demo_route_desc(const demo_options *options, const demo_settings *settings,
                           const ferry_display *display);

// Opens Ferry as the options ask, and says what was chosen. NULL if that was refused.
ferry *demo_route_open(const demo_options *options, const demo_settings *settings,
                       const ferry_display *display);

// Opens another route in mid-run. A simulation that is on a GPU stays on it.
ferry *demo_route_reopen(ferry_desc desc, ferry_route route, const ferry_info *now,
                         const ferry_display *display);

const char *demo_route_why(const demo_options *options, const ferry_info *info);
void demo_route_announce(const demo_options *options, const ferry_display *display,
                         const ferry_info *info);
