// Losing the window, or the X server or Wayland compositor that it is on.
//
// After a loss, Xlib exits, and GLFW or a GL driver may crash or wait for ever. So the main thread
// stops where it is, and a new thread, which has no GL context, saves what it can and exits.
#pragma once

#include "demo/display/window.h"

// It must end the process.
typedef void demo_rescue(void *user, const char *cause);

// Without this call, the rest do nothing.
bool demo_loss_watch(demo_window *window, demo_rescue *rescue, void *user);

// These surround calls that might never return after a loss. A rescue may start at any moment
// between them, so nothing that it uses may change there. Neither returns after a loss.
void demo_loss_begin_wait(void);
void demo_loss_end_wait(void);

// Asks the server. Returns only if the window is still there.
void demo_loss_check(void);
