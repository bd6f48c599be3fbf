// --report: what a run chose and how fast it went, as JSON.
#pragma once

#include "demo/run.h"

// `verify_error` is NaN where there is none.
bool demo_report_save(const demo_run *run, double verify_error, demo_verdict verdict);
