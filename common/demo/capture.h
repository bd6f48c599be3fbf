// What a run leaves behind: its video, screenshot, dump and report, and the checks of its result.
#pragma once

#include "demo/formats.h"
#include "demo/state.h"

// Starts zeroed.
typedef struct demo_capture {
    bool wants_new_picture; // nobody sees this run, and nothing else would come of it
    demo_video video;
    bool video_failed;
} demo_capture;

bool demo_capture_open(demo_capture *self, demo_state *state);
// Adds the canvas to the video. If that cannot be written it sets `video_failed`, and still
// succeeds, so that the run's other files are saved.
bool demo_capture_record(demo_capture *self, demo_state *state);
// Saves every file, even if an earlier one fails.
bool demo_capture_finish(demo_capture *self, demo_state *state);

// Saves the newest frame, under a new name if `path` is NULL.
bool demo_capture_screenshot(demo_state *state, const char *path);
// Saves the dump and the report, and checks the result. With no channel, this needs no GL.
bool demo_capture_results(demo_state *state, bool verify);

// A run's figures: a line for people, and --report's JSON for scripts.
void demo_report_say(const demo_state *state);
bool demo_report_save(const demo_state *state, double verify_error, demo_verdict verdict);
