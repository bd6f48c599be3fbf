#include "demo/compute/stopwatch.h"

bool demo_stopwatch_create(demo_stopwatch *watch, const demo_processor *processor,
                           ferry_stream stream) {
    watch->processor = processor;
    watch->stream = stream;
    for (int i = 0; i < DEMO_LAPS_IN_FLIGHT; i++)
        if (!processor->mark_create(&watch->laps[i].start) ||
            !processor->mark_create(&watch->laps[i].end))
            return false;
    return true;
}

void demo_stopwatch_destroy(demo_stopwatch *watch) {
    for (int i = 0; i < DEMO_LAPS_IN_FLIGHT && watch->processor; i++) {
        watch->processor->mark_destroy(&watch->laps[i].start);
        watch->processor->mark_destroy(&watch->laps[i].end);
    }
}

static bool read_lap(demo_stopwatch *watch, struct demo_lap *lap) {
    if (lap->steps == 0)
        return true;
    double elapsed = 0;
    if (!watch->processor->mark_elapsed_ms(&lap->start, &lap->end, &elapsed))
        return false;
    watch->last_ms = elapsed / lap->steps;
    demo_samples_add(&watch->step_ms, watch->last_ms);
    lap->steps = 0;
    return true;
}

bool demo_stopwatch_start(demo_stopwatch *watch) {
    struct demo_lap *lap = &watch->laps[watch->current];
    return read_lap(watch, lap) && watch->processor->mark_set(&lap->start, watch->stream);
}

bool demo_stopwatch_stop(demo_stopwatch *watch, int steps) {
    struct demo_lap *lap = &watch->laps[watch->current];
    watch->current = (watch->current + 1) % DEMO_LAPS_IN_FLIGHT;
    lap->steps = steps;
    return watch->processor->mark_set(&lap->end, watch->stream);
}

bool demo_stopwatch_finish(demo_stopwatch *watch) {
    for (int i = 0; i < DEMO_LAPS_IN_FLIGHT; i++)
        if (!read_lap(watch, &watch->laps[(watch->current + i) % DEMO_LAPS_IN_FLIGHT]))
            return false;
    return true;
}
