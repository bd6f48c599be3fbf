// A GL context with no window, through EGL.
#pragma once

#include <ferry.h>

typedef struct demo_headless {
    void *display; // NULL when closed
    void *context;
    bool on_cuda_device;
} demo_headless;

// Makes a context current: on that CUDA device if it has GL, and otherwise on Mesa. A negative
// device goes straight to Mesa. No other CUDA device is used, since it may be someone else's.
bool demo_headless_open(demo_headless *headless, int cuda_device);
// The same, on that CUDA device or not at all. It says nothing if it fails.
bool demo_headless_open_on_gpu(demo_headless *headless, int cuda_device);
void demo_headless_close(demo_headless *headless);

bool demo_headless_take_context(const demo_headless *headless);
void demo_headless_release_context(const demo_headless *headless);

ferry_proc demo_headless_get_proc_address(const char *name);
