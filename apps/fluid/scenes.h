// How the fluid starts, and how it is stirred.
#pragma once

#include "settings.h"
#include "step.h"

// Fills the velocity, the dye and the tracers, in host memory. No velocity has any divergence.
void fluid_set_scene(fluid_scene scene, uint32_t seed, const fluid_step *step);

// Who moves the brushes: the user, or else the demo itself.
typedef struct fluid_stirrer {
    double seconds; // it starts at a time that depends on the seed
    double alone_since;
    bool touched; // since the last step
    bool was_touched;
    fluid_vector hand; // where, if so
    fluid_vector hand_before;
} fluid_stirrer;

fluid_stirrer fluid_stirrer_from(uint32_t seed);

// Fills in the brushes of one step. `strength` is that of its own stirring.
void fluid_stir(fluid_stirrer *stirrer, double dt, double strength,
                fluid_brush brushes[FLUID_BRUSHES]);

// A round of rich colours, which repeats at 1.
fluid_dye fluid_ink(double hue);
