// Times steps without stalling them. A lap is read only some laps later, when it is long over.
#pragma once

#include "demo/compute/processor.h"
#include "demo/compute/samples.h"

enum {
    DEMO_LAPS_IN_FLIGHT = 4
};

typedef struct demo_stopwatch {
    const demo_processor *processor;
    ferry_stream stream;
    struct demo_lap {
        demo_mark start;
        demo_mark end;
        int steps; // 0 once it has been read
    } laps[DEMO_LAPS_IN_FLIGHT];
    int current;
    demo_samples step_ms;
    double last_ms; // a step of the latest lap that has been read
} demo_stopwatch;

// Takes a zeroed stopwatch. Follow it with destroy either way.
bool demo_stopwatch_create(demo_stopwatch *watch, const demo_processor *processor,
                           ferry_stream stream);
void demo_stopwatch_destroy(demo_stopwatch *watch);

bool demo_stopwatch_start(demo_stopwatch *watch);
bool demo_stopwatch_stop(demo_stopwatch *watch, int steps);

// Waits for the laps in flight, and adds them to `step_ms`.
bool demo_stopwatch_finish(demo_stopwatch *watch);
