// For the tests that need a real GPU.
#pragma once

#include <ferry.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/test.h"

// Each goes before a command, and chooses who draws its window.
#define ON_MESA "__GLX_VENDOR_LIBRARY_NAME=mesa "
#define ON_NVIDIA "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia "

// The ordinal of the strongest GPU. Without one, the test ends as "skipped".
static inline int gpu_or_skip(void) {
    ferry *link = NULL;
    if (ferry_open(&(ferry_desc){0}, &link) != FERRY_OK) {
        printf("Skipped: %s\n", ferry_last_error());
        exit(TEST_SKIPPED);
    }
    const int device = ferry_get_info(link)->device;
    ferry_close(link);
    return device;
}
