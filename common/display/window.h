// A window, through GLFW. GLFW's own state is process-wide, so there is only one.
#pragma once

#include "display/backend.h"
#include "display/loss.h"

// Makes a hidden window and makes its context current. The error of REFUSED is GLFW's own reason.
bool ferry_window_open(ferry_display *owner, const ferry_display_desc *desc);
ferry_native ferry_window_native(void);

bool ferry_window_take_context(void);
void ferry_window_release_context(void);

// Asks the window system for the window's size, which a poll otherwise keeps up to date.
void ferry_window_measure(void);
// Whether it is not minimised.
bool ferry_window_is_visible(void);

// Puts a canvas of the window's context on the screen, with the overlay. With NULL, the picture
// has been drawn on the window itself.
bool ferry_window_present(const ferry_canvas *canvas, const ferry_overlay *overlay);

// Puts a picture on the screen with no GL. False if it cannot, as when the sizes differ.
bool ferry_window_post(ferry_poster *poster, const void *bgra, ferry_extent size);

extern const ferry_screen ferry_window_screen; // which readback.c shares
