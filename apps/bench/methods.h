// The ways to move a frame that are timed: one of Ferry's channels, and two baselines.
#pragma once

#include "bench/run.h"

extern const bench_method bench_channel;
extern const bench_method bench_link, bench_naive; // only in a CUDA build
