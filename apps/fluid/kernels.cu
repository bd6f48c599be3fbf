#include "compute/stage.h"
#include "stages.h"

COMPUTE_EACH(fluid_classic, fluid_step)
COMPUTE_EACH(fluid_first_half, fluid_step)
COMPUTE_EACH(fluid_middle, fluid_step)
COMPUTE_EACH(fluid_carry_tracers, fluid_step)
COMPUTE_EACH(fluid_second_half, fluid_step)
COMPUTE_EACH(fluid_show, fluid_step)
COMPUTE_EACH(fluid_project_waves, fluid_waves)
