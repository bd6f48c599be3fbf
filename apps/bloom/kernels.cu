#include "compute/each.h"
#include "lens.h"

DEMO_KERNEL(bloom_draw_pattern, bloom_job)
DEMO_KERNEL(bloom_load, bloom_job)
DEMO_KERNEL(bloom_multiply, bloom_job)
DEMO_KERNEL(bloom_store, bloom_job)
