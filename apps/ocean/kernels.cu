#include "compute/each.h"
#include "stages.h"

DEMO_KERNEL(ocean_tune, ocean_job)
DEMO_KERNEL(ocean_make_spectra, ocean_job)
DEMO_KERNEL_IN_PATCHES(ocean_make_surface, ocean_job, 128)
