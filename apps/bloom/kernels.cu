#include "compute/stage.h"
#include "lens.h"

COMPUTE_EACH(bloom_draw_pattern, bloom_job)
COMPUTE_EACH(bloom_load, bloom_job)
COMPUTE_EACH(bloom_multiply, bloom_job)
COMPUTE_EACH(bloom_store, bloom_job)
