#include "compute/stage.h"
#include "nets.h"

COMPUTE_EACH(surface_sample, surface_job)
COMPUTE_EACH(surface_count, surface_job)
COMPUTE_EACH(surface_list, surface_job)
COMPUTE_EACH(surface_build, surface_job)
