// How CUDA and GL take turns with a slot where neither knows of the other. Each leaves a mark when
// it has queued its work, and the other does not start before that mark is reached.
#pragma once

#include "ferry/cuda_status.h"
#include "ferry/routes/route.h"

ferry_status ferry_marks_create(ferry_slot *slot);
// Waits for the compute stream first, so the slot's memory may be freed after it.
void ferry_marks_destroy(ferry_slot *slot);

// Waiting for a mark that was never left returns at once.
ferry_step ferry_mark_kernels, ferry_await_kernels;
ferry_step ferry_mark_gl, ferry_await_gl;
