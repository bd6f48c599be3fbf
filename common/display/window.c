#include "display/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <locale.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/samples.h"
#include "base/system.h"
#include "display/window_input.h"

static atomic_bool is_taken;

static struct {
    GLFWwindow *handle;
    bool is_throttled;
    bool is_shown;
    bool is_measured;
    bool is_stale;       // what is on the screen has been damaged, or has another size
    ferry_extent pixels; // 0 x 0 when minimised
    int units;           // its width, as the pointer counts
    ferry_extent polled; // the size that the program was last told
    bool swap_waits;     // for the screen's refresh
    double period;       // the seconds between pictures, for where nothing does
    double next_swap;
    bool has_swapped;
} window;

static void on_damage(GLFWwindow *handle) {
    (void)handle;
    window.is_stale = true;
}

// Asking takes round trips to an X server, so it is done only when something has changed.
void ferry_window_measure(void) {
    ferry_extent size = {0, 0};
    if (!glfwGetWindowAttrib(window.handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window.handle, &size.width, &size.height);
    glfwGetWindowSize(window.handle, &window.units, NULL);
    window.is_stale |= !ferry_extents_equal(size, window.pixels);
    window.pixels = size;
    window.is_measured = true;
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)handle, (void)width, (void)height;
    window.is_measured = false;
}

static void on_minimise(GLFWwindow *handle, int is_minimised) {
    (void)handle, (void)is_minimised;
    window.is_measured = false;
}

// For its input method, GLFW replaces the "C" locale with the environment's. Xlib keeps a copy of
// that, so the program can have its own back.
static bool start_glfw(void) {
    const bool was_plain = strcmp(setlocale(LC_CTYPE, NULL), "C") == 0;
    const bool started = glfwInit();
    if (was_plain && strcmp(setlocale(LC_CTYPE, NULL), "C") != 0)
        setlocale(LC_CTYPE, "C");
    return started;
}

static GLFWwindow *create(const char *title, ferry_extent size) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, DISPLAY_GL_BEST_MAJOR);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, DISPLAY_GL_MINOR);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, ferry_context_wants_debug());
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
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, DISPLAY_GL_LEAST_MAJOR);
    return glfwCreateWindow(size.width, size.height, title, NULL, NULL);
}

bool ferry_window_open(ferry_display *owner, const ferry_display_desc *desc) {
    if (ferry_loss_has_happened())
        return DISPLAY_FAIL(FERRY_ERROR_REFUSED, "this process has lost a window, and can make no "
                                                 "other; start it again, or use a browser");
    if (atomic_exchange(&is_taken, true))
        return DISPLAY_FAIL(FERRY_ERROR_STATE, "this process has a window already; close it, or "
                                               "ask for a browser or a headless display");
    GLFWwindow *handle =
        start_glfw() ? create(desc->title, (ferry_extent){desc->width, desc->height}) : NULL;
    if (handle)
        glfwMakeContextCurrent(handle);
    if (!handle || glfwGetCurrentContext() != handle) {
        const char *description = NULL;
        glfwGetError(&description);
        ferry_display_error_set(FERRY_ERROR_REFUSED, "%s",
                                description ? description : "GLFW gave no reason");
        glfwTerminate();
        is_taken = false;
        return false;
    }
    window = (FERRY_TYPEOF(window)){handle, !desc->unthrottled};
    owner->window.pixels_in_unit = 1;
    ferry_window_listen(handle, owner);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowSizeCallback(handle, on_resize);
    glfwSetWindowIconifyCallback(handle, on_minimise);
    return true;
}

bool ferry_window_take_context(void) {
    glfwMakeContextCurrent(window.handle);
    return glfwGetCurrentContext() == window.handle ||
           DISPLAY_FAIL(FERRY_ERROR_GL, "the window's GL context is lost");
}

void ferry_window_release_context(void) {
    glfwMakeContextCurrent(NULL);
}

ferry_native ferry_window_native(void) {
    return ferry_native_of(window.handle);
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

static void show(void) {
    glfwShowWindow(window.handle);
    // On Wayland a swap with an interval waits until the window is seen, which may be never.
    // Nothing tears there without one, so the clock sets the pace.
    window.swap_waits = window.is_throttled && !ferry_window_native().wayland_display;
    window.period = window.is_throttled ? 1.0 / refresh_rate() : 0;
    window.is_shown = true;
    window.is_measured = false;
}

static void set_title(ferry_display *self, const char *title, const char *status) {
    (void)self;
    glfwSetWindowTitle(window.handle,
                       ferry_sprintf("%s%s%s", title, *title && *status ? " - " : "", status).text);
}

bool ferry_window_is_visible(void) {
    if (!window.is_measured)
        ferry_window_measure();
    return !ferry_extent_is_empty(window.pixels);
}

static void tell_size(ferry_display *self) {
    glfwGetWindowContentScale(window.handle, &self->input.scale, NULL);
    self->window.pixels_in_unit =
        window.units > 0 ? (float)window.pixels.width / (float)window.units : 1;
    window.polled = window.pixels;
    self->input.width = window.pixels.width;
    self->input.height = window.pixels.height;
}

static void poll_window(ferry_display *self, bool changed, double seconds) {
    if (!window.is_shown)
        show();
    const bool is_due = ferry_window_is_visible() && (changed || window.is_stale);
    ferry_loss_begin_wait();
    if (is_due || seconds == 0)
        glfwPollEvents();
    else
        glfwWaitEventsTimeout(seconds);
    ferry_loss_end_wait();
    const bool is_visible = ferry_window_is_visible();
    if (is_visible)
        tell_size(self);
    self->input.viewers = is_visible;
    self->input.wanted = is_visible && (changed || window.is_stale);
    self->input.closed = glfwWindowShouldClose(window.handle) != 0;
}

static void wake(ferry_display *self) {
    (void)self;
    glfwPostEmptyEvent();
}

// A late frame is not made up for by hurrying the next ones.
static void keep_pace(void) {
    const double now = ferry_now(), wait = window.next_swap - now;
    if (wait > 0)
        ferry_sleep(wait);
    window.next_swap = fmax(window.next_swap, now) + window.period;
}

bool ferry_window_present(const ferry_canvas *canvas, const ferry_overlay *overlay) {
    ferry_loss_begin_wait();
    if (canvas)
        ferry_canvas_show(canvas, window.pixels);
    if (overlay->draw)
        overlay->draw(overlay->user, window.pixels.width, window.pixels.height);
    // Set here, because only now is the window's context sure to be current.
    if (!window.has_swapped)
        glfwSwapInterval(window.swap_waits);
    window.has_swapped = true;
    window.is_stale = !ferry_extents_equal(window.pixels, window.polled);
    glfwSwapBuffers(window.handle);
    if (!window.swap_waits)
        keep_pace();
    ferry_loss_end_wait();
    return ferry_context_check("showing a frame");
}

bool ferry_window_post(ferry_poster *poster, const void *bgra, ferry_extent size) {
    if (!ferry_extents_equal(size, window.pixels))
        return false;
    ferry_loss_begin_wait();
    const bool is_posted = ferry_poster_post(poster, bgra, size);
    if (is_posted)
        keep_pace();
    ferry_loss_end_wait();
    window.is_stale &= !is_posted;
    return is_posted;
}

static bool present(ferry_display *self, unsigned flags) {
    (void)flags;
    return !ferry_window_is_visible() ||
           ferry_window_present(self->skips_canvas ? NULL : &self->canvas, &self->overlay);
}

static void close_window(ferry_display *self) {
    if (self->overlay.close && ferry_window_take_context())
        self->overlay.close(self->overlay.user);
    ferry_loss_expect_close();
    glfwTerminate();
    ferry_loss_unwatch();
    is_taken = false;
}

const ferry_screen ferry_window_screen = {poll_window, wake, set_title};
const ferry_display_backend ferry_window_backend = {glfwGetProcAddress, NULL, present, close_window,
                                                    &ferry_window_screen};
