// The diagram of a frame's journey: who computes it, how it travels, and who shows it.
#pragma once

#include "demo/run.h"

void demo_diagram_show(const demo_run *run);
