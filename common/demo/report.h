// A run's figures: a line for people, and --report's JSON for scripts.
#pragma once

#include "demo/state.h"

void demo_report_say(const demo_state *state);
bool demo_report_save(const demo_state *state, double verify_error, demo_verdict verdict);
