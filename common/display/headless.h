// A GL context that is never shown: EGL's on Linux, and a hidden window's on Windows.
#pragma once

#include "display/backend.h"

// Lets each thread have a context of another kind than the rest have, as viewers' threads may. It
// must come before the process first makes a context current.
void ferry_headless_allow_mixing(void);

// Makes a context current on that CUDA device or, given -1, on Mesa. No other CUDA device is used,
// since it may be someone else's. It sets no error if it fails. `headless` must stay
// where it is until it is closed.
bool ferry_headless_open(struct ferry_headless *headless, int cuda_device);
void ferry_headless_close(struct ferry_headless *headless);

// What to tell the user if this thread has just got no context on that CUDA device, or none at all.
ferry_message ferry_headless_why_not_on(int cuda_device, const char *consequence);
const char *ferry_headless_why_none(void);

bool ferry_headless_take_context(const struct ferry_headless *headless);
void ferry_headless_release_context(const struct ferry_headless *headless);

ferry_proc ferry_headless_get_proc_address(const char *name);
