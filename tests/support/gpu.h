// For the tests that need a real GPU. Whether one is skipped is for the machine to say: if the code
// under test said, then breaking it would skip its test.
#pragma once

#include <ferry.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/test.h"

// Each goes before a command, and chooses who draws its window.
#define ON_MESA "__GLX_VENDOR_LIBRARY_NAME=mesa "
#define ON_NVIDIA "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia "

// Each of these ends the program as "skipped" if the machine lacks what it names.

// Gives the ordinal of the strongest GPU. If CUDA has a GPU that Ferry cannot open, the test fails.
int gpu_or_skip(void);
// An EGL device that is this CUDA device or, given -1, one that is not NVIDIA's.
void egl_device_or_skip(int cuda_device);
// A window that NVIDIA's GL draws under ON_NVIDIA.
void nvidia_window_or_skip(void);
