// Who moves the brushes: the user, or else the demo itself.
#pragma once

#include "stages.h"

typedef struct fluid_stirrer {
    double seconds; // it starts at a time that depends on the seed
    double alone_since;
    bool touched; // since the last step
    bool was_touched;
    fluid_vector hand;
    fluid_vector hand_before;
} fluid_stirrer;

fluid_stirrer fluid_stirrer_from(uint32_t seed);

void fluid_touch(fluid_stirrer *stirrer, fluid_vector at);

// Fills in the brushes of one step. `strength` is that of its own stirring.
void fluid_stir(fluid_stirrer *stirrer, double dt, double strength,
                fluid_brush brushes[FLUID_BRUSHES]);

// A round of rich colours, which repeats at 1.
fluid_dye fluid_ink(double hue);
