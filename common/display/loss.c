#include "display/loss.h"

#include <X11/Xlib.h>
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/say.h"
#include "base/symbols.h"

// Xlib's handlers are process-wide, and take no argument of ours.
static struct {
    ferry_rescue *rescue;
    void *user;
    int socket; // GLFW's connection to the server
    bool on_wayland;
    atomic_bool lost;
    char cause[256];
} watch;

// The main thread holds this except while it waits, and a rescue takes it for good.
static pthread_mutex_t run_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_run;

static void hold_run(bool hold) {
    if (hold != holds_run)
        (hold ? pthread_mutex_lock : pthread_mutex_unlock)(&run_lock);
    holds_run = hold;
}

static bool server_hung_up(int timeout_ms) {
    return poll(&(struct pollfd){watch.socket, POLLRDHUP}, 1, timeout_ms) > 0;
}

static const char *server_gone(void) {
    return watch.on_wayland ? "the connection to the Wayland compositor was lost"
                            : "the connection to the X server was lost";
}

static void *run_rescue(void *unused) {
    hold_run(true);
    // A server that shuts down destroys its windows too.
    watch.rescue(watch.user, server_hung_up(0) ? server_gone() : watch.cause);
    return unused;
}

// Any thread may come here, a driver's too.
static _Noreturn void lose(const char *cause) {
    if (!atomic_exchange(&watch.lost, true)) {
        snprintf(watch.cause, sizeof watch.cause, "%s", cause);
        pthread_t rescuer;
        if (pthread_create(&rescuer, NULL, run_rescue, NULL) != 0)
            run_rescue(NULL);
    }
    hold_run(false);
    // Signals are for the thread that is still at work.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (;;)
        pause();
}

static bool start_watcher(void *(*watcher)(void *), void *argument) {
    pthread_t thread;
    const int error = pthread_create(&thread, NULL, watcher, argument);
    return error ? FERRY_FAIL("cannot start a thread to watch the window: %s", strerror(error))
                 : pthread_detach(thread) == 0;
}

// ---- X11 ----------------------------------------------------------------------------------------

static const char window_destroyed[] = "the window was destroyed";

static int on_x_error(Display *display, XErrorEvent *error) {
    if (error->error_code == BadWindow || error->error_code == BadDrawable)
        lose(window_destroyed);
    char name[128] = "", cause[sizeof watch.cause];
    XGetErrorText(display, error->error_code, name, sizeof name);
    snprintf(cause, sizeof cause, "the window was lost to the X error %s, in request %d.%d", name,
             error->request_code, error->minor_code);
    lose(cause);
}

static int on_x_hang_up(Display *display) {
    (void)display;
    lose(server_gone());
}

static void *await_destruction(void *display) {
    XEvent event = {0};
    while (event.type != DestroyNotify)
        XNextEvent(display, &event);
    lose(window_destroyed);
}

// GLFW drops DestroyNotify, and a swap that is waiting for the screen may never hear of it. So a
// second connection listens. If the server allows no more, the handlers must do.
static bool watch_x11(Display *glfws, Window window) {
    watch.socket = ConnectionNumber(glfws);
    XSetErrorHandler(on_x_error);
    XSetIOErrorHandler(on_x_hang_up);
    Display *display = XOpenDisplay(DisplayString(glfws));
    if (!display)
        return true;
    XSelectInput(display, window, StructureNotifyMask);
    return start_watcher(await_destruction, display);
}

// ---- Wayland ------------------------------------------------------------------------------------

static void *await_hang_up(void *unused) {
    (void)unused;
    while (!server_hung_up(-1)) {
    }
    lose(server_gone());
}

// GLFW reports a lost compositor as it does the close button, so the socket is asked.
static bool watch_wayland(void *display) {
    void *library = dlopen("libwayland-client.so.0", RTLD_LAZY | RTLD_NOLOAD);
    struct {
        int (*wl_display_get_fd)(void *);
    } wayland;
    if (!library ||
        ferry_load_symbols((ferry_symbol[]){FERRY_SYMBOL(wayland, wl_display_get_fd), {0}}, dlsym,
                           library))
        return FERRY_FAIL("cannot watch the window: libwayland-client.so.0 is not loaded");
    watch.socket = wayland.wl_display_get_fd(display);
    watch.on_wayland = true;
    return start_watcher(await_hang_up, NULL);
}

// ---- The main thread ----------------------------------------------------------------------------

bool ferry_loss_watch(ferry_native native, ferry_rescue *rescue, void *user) {
    watch.rescue = rescue;
    watch.user = user;
    watch.socket = -1;
    hold_run(true);
    if (native.x11_display)
        return watch_x11(native.x11_display, native.x11_window);
    return !native.wayland_display || watch_wayland(native.wayland_display);
}

static void stop_if_lost(void) {
    if (watch.rescue && (watch.lost || server_hung_up(0)))
        lose(server_gone());
}

void ferry_loss_begin_wait(void) {
    stop_if_lost();
    hold_run(false);
}

void ferry_loss_end_wait(void) {
    hold_run(true);
    stop_if_lost();
}
