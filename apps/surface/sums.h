// Measuring a mesh, on the host.
#pragma once

#include "nets.h"
#include "surface.h"

void surface_sum(const surface_quad *quads, int count, double sums[SURFACE_SUMS]);
