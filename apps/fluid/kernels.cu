#include "compute/each.h"
#include "stages.h"

DEMO_KERNEL(fluid_classic, fluid_step)
DEMO_KERNEL(fluid_first_half, fluid_step)
DEMO_KERNEL(fluid_middle, fluid_step)
DEMO_KERNEL(fluid_carry_tracers, fluid_step)
DEMO_KERNEL(fluid_second_half, fluid_step)
DEMO_KERNEL(fluid_show, fluid_step)
DEMO_KERNEL(fluid_project_waves, fluid_waves)
