// Where the bodies start.
#pragma once

#include "gravity.h"
#include "settings.h"

// Fills the bodies and the velocities, in host memory. The centre of mass is at rest at the origin.
void nbody_set_scene(nbody_scene scene, uint32_t seed, const nbody_arrays *arrays);
