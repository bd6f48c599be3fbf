// What a run leaves behind: its video, screenshot, dump and report, and the checks of its result.
#pragma once

#include "demo/formats.h"
#include "demo/state.h"

// The video starts zeroed, and is opened only for --record.
bool demo_capture_open(demo_state *state, demo_video *video);
// Adds the canvas to the video. If that cannot be written this closes it and still succeeds, so
// that the run's other files are saved.
bool demo_capture_record(demo_state *state, demo_video *video);
// Saves every file, even if an earlier one fails.
bool demo_capture_finish(demo_state *state, demo_video *video);

// Saves the newest frame, under a new name if `path` is NULL.
bool demo_capture_screenshot(demo_state *state, const char *path);
// Saves the dump and the report, and checks the result. With no channel, this needs no GL.
bool demo_capture_results(demo_state *state, bool verify);

// A run's figures: a line for people, and --report's JSON for scripts.
void demo_report_say(const demo_state *state);
bool demo_report_save(const demo_state *state, double verify_error, demo_verdict verdict);
