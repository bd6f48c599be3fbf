// How CUDA and GL take turns with a slot where neither knows of the other. CUDA records an event
// when it has queued its work, and GL sets a fence. The other side waits for that before it starts.
#pragma once

#include "ferry/cuda.h"
#include "ferry/transport.h"

ferry_status ferry_sync_create(ferry_slot *slot);
// Waits for the compute stream first, so the slot's memory may be freed after it.
void ferry_sync_destroy(ferry_slot *slot);

// Waiting for a signal that was never given returns at once.
ferry_step ferry_signal_kernels, ferry_await_kernels;
ferry_step ferry_signal_gl, ferry_await_gl;
