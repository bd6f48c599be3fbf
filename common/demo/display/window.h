// A window with a GL 3.3 context, through GLFW.
#pragma once

#include <ferry.h>

#include "demo/params.h"

typedef struct demo_window demo_window;

typedef struct demo_keys {
    bool quit;
    bool toggle_pause;
    bool toggle_panel;
    bool screenshot;
    bool reset_camera;
    int digit; // 0 for none
} demo_keys;

// What the user has done since the last poll.
typedef struct demo_input {
    bool closed;
    demo_keys keys;
    bool dragging; // whether the button is down now
    bool on_panel; // which has taken the mouse
    demo_point pointer;
    float drag_right; // in heights of the window
    float drag_down;
    float scroll;
} demo_input;

// Makes a hidden window and makes its context current. Otherwise gives NULL and sets *why.
demo_window *demo_window_open(const char *title, demo_extent size, const char **why);
void demo_window_close(demo_window *window); // accepts NULL

bool demo_window_take_context(demo_window *window);
void demo_window_release_context(void);

ferry_proc demo_window_get_proc_address(const char *name);

// The window system's own handles. Those of the one that is not in use are zero.
typedef struct demo_native {
    void *x11_display;
    unsigned long x11_window;
    void *wayland_display;
} demo_native;

demo_native demo_window_native(const demo_window *window);

// With `throttled`, swaps keep to the screen's refresh rate.
void demo_window_show(demo_window *window, bool throttled);
void demo_window_set_title(demo_window *window, const char *title);

// In pixels, which on a HiDPI screen are finer than the window's own units. 0 x 0 when minimised,
// except on Wayland, which does not tell.
demo_extent demo_window_pixels(demo_window *window);

// With `idle`, sleeps until something happens, or for a tenth of a second.
demo_input demo_window_poll(demo_window *window, bool idle);

// Has `draw` called before each swap, to add to the picture. NULL stops that.
void demo_window_set_overlay(demo_window *window, void (*draw)(void *user), void *user);
struct GLFWwindow *demo_window_handle(const demo_window *window);

void demo_window_swap(demo_window *window);
