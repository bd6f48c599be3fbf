// Interop can fail in silence: every call succeeds and GL draws zeros, at some sizes and not at
// others. So a test pattern crosses every slot, at its real size, before any of them is trusted.
#pragma once

#include "ferry/ring.h"

// Makes a ring and proves it. On failure nothing is left to destroy. A ring that works in place
// overwrites its endpoint.
ferry_status ferry_ring_create_checked(ferry_ring *ring, const ferry_transport *transport,
                                       ferry_ends *ends, ferry_shape shape);
