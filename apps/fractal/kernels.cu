#include "compute/stage.h"
#include "escape.h"

// A warp waits for its slowest pixel, and those in a patch are more alike than those in a row.
COMPUTE_EACH_IN_BLOCKS(fractal_pixel, fractal_job, 8, 16)
