// How the fluid starts.
#pragma once

#include "settings.h"
#include "stages.h"

// Fills the velocity, the dye and the tracers, in host memory. No velocity has any divergence.
void fluid_set_scene(fluid_scene scene, uint32_t seed, const fluid_step *step);
