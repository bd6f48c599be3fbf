#include "demo/display/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "demo/display/gl.h"
#include "demo/say.h"

struct demo_window {
    GLFWwindow *handle;
    demo_input input;
    double cursor_x;
    double cursor_y;
    int swap_interval;
    double period; // the seconds between swaps, where they are paced by the clock; else 0
    double next_swap;
    bool has_swapped;
    void (*overlay)(void *user);
    void *overlay_user;
};

// GLFW's own state is process-wide, so there is one window.
static demo_window the_window;

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)handle, (void)modifiers;
    if (action != GLFW_PRESS)
        return;
    // By the letter on the key and not by its place, which differs between keyboard layouts.
    const char *name = glfwGetKeyName(key, scancode);
    const int letter = name && name[0] >= 'a' && name[0] <= 'z' ? name[0] - 'a' + GLFW_KEY_A : key;
    demo_keys *keys = &the_window.input.keys;
    keys->quit |= letter == GLFW_KEY_ESCAPE || letter == GLFW_KEY_Q;
    keys->toggle_pause ^= letter == GLFW_KEY_SPACE;
    keys->screenshot |= letter == GLFW_KEY_S;
    keys->reset_camera |= letter == GLFW_KEY_R;
    keys->toggle_panel ^= letter == GLFW_KEY_H;
    if (key >= GLFW_KEY_1 && key <= GLFW_KEY_9)
        keys->digit = key - GLFW_KEY_0;
    if (key >= GLFW_KEY_KP_1 && key <= GLFW_KEY_KP_9)
        keys->digit = key - GLFW_KEY_KP_0;
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    int height = 0;
    glfwGetWindowSize(handle, NULL, &height);
    if (glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS && height > 0) {
        the_window.input.drag_right += (float)((x - the_window.cursor_x) / height);
        the_window.input.drag_down += (float)((y - the_window.cursor_y) / height);
    }
    the_window.cursor_x = x;
    the_window.cursor_y = y;
}

static void on_scroll(GLFWwindow *handle, double sideways, double forward) {
    (void)handle, (void)sideways;
    the_window.input.scroll += (float)forward;
}

static GLFWwindow *create(const char *title, demo_extent size) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, DEMO_GL_BEST_MAJOR);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, DEMO_GL_MINOR);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, demo_gl_wants_debug());
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    // The canvas has the depth buffer. With alpha, a compositor would see through the window.
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    GLFWwindow *handle = glfwCreateWindow(size.width, size.height, title, NULL, NULL);
    if (handle)
        return handle;
    glfwGetError(NULL);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, DEMO_GL_LEAST_MAJOR);
    return glfwCreateWindow(size.width, size.height, title, NULL, NULL);
}

demo_window *demo_window_open(const char *title, demo_extent size, const char **why) {
    GLFWwindow *handle = glfwInit() ? create(title, size) : NULL;
    if (handle)
        glfwMakeContextCurrent(handle);
    if (!handle || glfwGetCurrentContext() != handle) {
        static char reason[512];
        const char *description = NULL;
        glfwGetError(&description);
        snprintf(reason, sizeof reason, "%s", description ? description : "GLFW gave no reason");
        *why = reason;
        glfwTerminate();
        return NULL;
    }
    the_window = (demo_window){.handle = handle};
    glfwSetKeyCallback(handle, on_key);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetScrollCallback(handle, on_scroll);
    return &the_window;
}

void demo_window_close(demo_window *window) {
    if (window)
        glfwTerminate();
}

bool demo_window_take_context(demo_window *window) {
    glfwMakeContextCurrent(window->handle);
    return glfwGetCurrentContext() == window->handle ||
           DEMO_FAIL("the window's GL context is lost");
}

void demo_window_release_context(void) {
    glfwMakeContextCurrent(NULL);
}

ferry_proc demo_window_get_proc_address(const char *name) {
    return glfwGetProcAddress(name);
}

// GLFW 3.3 has only one system's functions, and which one is settled when the program starts.
demo_native demo_window_native(const demo_window *window) {
    void *(*x11_display)(void) = NULL, *(*wayland_display)(void) = NULL;
    unsigned long (*x11_window)(GLFWwindow *) = NULL;
    *(void **)&x11_display = dlsym(RTLD_DEFAULT, "glfwGetX11Display");
    *(void **)&x11_window = dlsym(RTLD_DEFAULT, "glfwGetX11Window");
    *(void **)&wayland_display = dlsym(RTLD_DEFAULT, "glfwGetWaylandDisplay");
    return (demo_native){x11_display ? x11_display() : NULL,
                         x11_window ? x11_window(window->handle) : 0,
                         wayland_display ? wayland_display() : NULL};
}

// GLFW does not say which screen a window is on, so this is the fastest one's.
static int refresh_rate(void) {
    int count = 0, fastest = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && mode->refreshRate > fastest)
            fastest = mode->refreshRate;
    }
    return fastest > 0 ? fastest : 60;
}

void demo_window_show(demo_window *window, bool throttled) {
    glfwShowWindow(window->handle);
    // On Wayland a swap with an interval waits until the window is seen, which may be never.
    // Nothing tears there without one, so the clock sets the pace.
    if (throttled && demo_window_native(window).wayland_display)
        window->period = 1.0 / refresh_rate();
    else
        window->swap_interval = throttled ? 1 : 0;
    glfwGetCursorPos(window->handle, &window->cursor_x, &window->cursor_y);
}

void demo_window_set_title(demo_window *window, const char *title) {
    glfwSetWindowTitle(window->handle, title);
}

demo_extent demo_window_pixels(demo_window *window) {
    demo_extent size = {0, 0};
    if (!glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window->handle, &size.width, &size.height);
    return size;
}

static demo_point pointer_in(const demo_window *window) {
    int width = 0, height = 0;
    glfwGetWindowSize(window->handle, &width, &height);
    const double longer = fmax(fmax(width, height), 1);
    return (demo_point){(float)((window->cursor_x - width / 2.0) / longer),
                        (float)((height / 2.0 - window->cursor_y) / longer)};
}

demo_input demo_window_poll(demo_window *window, bool idle) {
    if (idle)
        glfwWaitEventsTimeout(0.1);
    else
        glfwPollEvents();
    demo_input input = window->input;
    input.closed = glfwWindowShouldClose(window->handle) != 0;
    input.dragging = glfwGetMouseButton(window->handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    input.pointer = pointer_in(window);
    window->input = (demo_input){0};
    return input;
}

void demo_window_set_overlay(demo_window *window, void (*draw)(void *user), void *user) {
    window->overlay = draw;
    window->overlay_user = user;
}

GLFWwindow *demo_window_handle(const demo_window *window) {
    return window->handle;
}

// A late frame is not made up for by hurrying the next ones.
static void keep_pace(demo_window *window) {
    const double now = demo_now(), wait = window->next_swap - now;
    if (wait > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * wait)}, NULL);
    window->next_swap = fmax(window->next_swap, now) + window->period;
}

void demo_window_swap(demo_window *window) {
    if (window->overlay)
        window->overlay(window->overlay_user);
    // Set here, because only now is the window's context sure to be current.
    if (!window->has_swapped)
        glfwSwapInterval(window->swap_interval);
    window->has_swapped = true;
    glfwSwapBuffers(window->handle);
    keep_pace(window);
}
