// Carries finished pictures from the context that draws them to a window on another GL.
//
//     the compute GPU   | draw n | read n | draw n+1 | read n+1 |
//     the window        |   show n-1      |   show n            |
//
// The reading is a backward channel to host memory. Between calls the drawing context is current.
#pragma once

#include "display/backend.h"

// For a display whose window and headless context are both open.
extern const ferry_display_backend ferry_readback_backend;
