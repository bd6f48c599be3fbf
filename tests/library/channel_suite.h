// One set of tests of channels, which runs on every route, against the double and a real GPU alike.
#pragma once

// The suite closes Ferry in the wrong context, which leaves this many slots' GL objects behind.
#define CHANNEL_SUITE_ABANDONED_SLOTS 6

// Needs a current context. `staging` is the kind to expect, or NULL. Returns the failures.
int channel_suite_run(const char *route, const char *staging);
