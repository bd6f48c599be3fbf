// Whether a run has kept its energy, at a cost that grows only in proportion to the bodies.
#pragma once

#include "gravity.h"
#include "settings.h"

typedef struct nbody_energies {
    double kinetic;
    double total;
} nbody_energies;

// The arrays are on the host. The sum is exact up to 4096 bodies, and an estimate past that.
nbody_energies nbody_estimate_energy(const nbody_arrays *host);

// Judges the drift since `start`. Unless it is small, this says which flags would cure it.
demo_verdict nbody_judge_energy(const nbody_arrays *host, nbody_energies start,
                                const nbody_settings *settings, double longest_step);
