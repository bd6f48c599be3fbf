// What the host does with the bodies: it sets the scene, and checks that a run kept its energy.
#pragma once

#include "gravity.h"
#include "settings.h"

// Fills the bodies and the velocities, in host memory. The centre of mass is at rest at the origin.
void nbody_set_scene(nbody_scene scene, uint32_t seed, const nbody_arrays *arrays);

typedef struct nbody_energies {
    double kinetic;
    double total;
} nbody_energies;

// The cost grows only in proportion to the bodies: the sum is exact up to 4096 bodies, and an
// estimate past that.
nbody_energies nbody_estimate_energy(const nbody_arrays *host);

// Judges the drift since `start`. Unless it is small, this says which flags would cure it.
demo_verdict nbody_judge_energy(const nbody_arrays *host, nbody_energies start,
                                const nbody_settings *settings, double longest_step);
