// Pressure and viscosity: a transform, a pass over the waves, and a transform back.
#pragma once

#include "compute/fft.h"
#include "flow.h"

typedef struct fluid_projector fluid_projector;

// It reads `from`, and leaves the result in `waves.values`.
fluid_projector *fluid_projector_create(fluid_vector *from, fluid_waves waves, ferry_stream stream);
bool fluid_project(fluid_projector *projector, ferry_stream stream);
void fluid_projector_destroy(fluid_projector *projector); // accepts NULL
