// Measuring each route in turn, in the current GL context.
#pragma once

#include <ferry.h>

#include "bench/results.h"

#define BENCH_ROW_CHOICES "all|link|naive|direct|imported|peer|staged|staged-upload|cpu"

typedef struct bench_survey {
    ferry_gl_loader get_proc_address;
    const char *device; // NULL takes FERRY_DEVICE
    int only;           // an index into BENCH_ROW_CHOICES; the link is always measured
    double seconds;     // for each route and size
} bench_survey;

// The results' sizes and depth are set already. False only if nothing at all can be measured.
bool bench_run_survey(const bench_survey *survey, bench_results *results);
