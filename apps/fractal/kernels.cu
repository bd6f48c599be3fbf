#include "compute/each.h"
#include "escape.h"

// A warp waits for its slowest pixel, and those in a patch are more alike than those in a row.
DEMO_KERNEL_IN_PATCHES(fractal_pixel, fractal_job, 8)
