#include "compute/each.h"
#include "nets.h"

DEMO_KERNEL(surface_sample, surface_job)
DEMO_KERNEL(surface_count, surface_job)
DEMO_KERNEL(surface_list, surface_job)
DEMO_KERNEL(surface_build, surface_job)
