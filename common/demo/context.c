// Choosing the GL context that a run draws in: a window's, or a headless one, which may in turn
// relay its pictures to a window.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "demo/display/loss.h"
#include "demo/run.h"

// The route that the flag or else the environment names; NULL if neither does.
static const char *named_route(const demo_run *run) {
    const char *route = run->options.route ? run->options.route : getenv("FERRY_ROUTE");
    return route && *route && strcasecmp(route, "auto") != 0 ? route : NULL;
}

bool demo_run_names_route(const demo_run *run, const char *route) {
    return named_route(run) && strcasecmp(named_route(run), route) == 0;
}

typedef struct forecast {
    int device; // negative for the CPU
    char uuid[64];
} forecast;

static bool try_device(demo_run *run, const char *device, forecast *result) {
    ferry_desc desc = demo_run_needs(run);
    desc.device = device;
    // The other routes need the context that is yet to be made.
    desc.route = demo_run_names_route(run, "cpu") ? "cpu" : "auto";
    ferry *trial = NULL;
    if (ferry_open(&desc, &trial) != FERRY_OK)
        return false;
    const ferry_info *info = ferry_get_info(trial);
    result->device = info->device;
    snprintf(result->uuid, sizeof result->uuid, "%s", info->compute_uuid ? info->compute_uuid : "");
    ferry_close(trial);
    return true;
}

// A context cannot be put on the compute GPU before that is known, so Ferry is opened on trial.
// Whatever goes wrong here goes wrong again in the real opening, which reports it.
//
// The trial has no GL. Once cudaGLGetDevices has failed on a window, it fails on EGL too.
static forecast foresee(demo_run *run, const char *window_uuid) {
    const char *asked = run->options.device ? run->options.device : getenv("FERRY_DEVICE");
    const bool means_display = asked && strcasecmp(asked, "display") == 0;
    const bool prefers_display =
        means_display || !asked || !*asked || strcasecmp(asked, "auto") == 0;
    forecast result = {.device = -1};
    if (prefers_display && window_uuid && *window_uuid && try_device(run, window_uuid, &result))
        return result;
    if (!means_display || !window_uuid)
        try_device(run, prefers_display ? "auto" : run->options.device, &result);
    return result;
}

static void say_gpu_has_no_gl(int device, const char *consequence) {
    demo_say("EGL cannot draw on CUDA device %d%s. That takes the driver's EGL library, no MIG, "
             "and in a container NVIDIA_DRIVER_CAPABILITIES=all",
             device, consequence);
}

static bool open_headless(demo_run *run) {
    const int device = foresee(run, NULL).device;
    if (!demo_headless_open(&run->headless, device))
        return false;
    if (run->headless.on_cuda_device)
        run->drawing_device = device;
    else if (device >= 0)
        say_gpu_has_no_gl(device, "");
    return demo_gl_load();
}

static bool move_drawing_to_gpu(demo_run *run, int device) {
    demo_window_release_context();
    if (demo_headless_open_on_gpu(&run->headless, device)) {
        run->drawing_device = device;
        return demo_gl_load();
    }
    say_gpu_has_no_gl(device, run->options.draw == DEMO_DRAW_AUTO ? ", so the display draws" : "");
    return demo_window_take_context(run->window);
}

typedef struct window_gl {
    bool software;
    char uuid[64];
} window_gl;

// The cpu route leaves CUDA alone.
static bool identify_window(demo_run *run, window_gl *gl) {
    const ferry_desc desc = {demo_window_get_proc_address, "cpu", "auto", .accept_cpu = true,
                             .dry_run = true};
    ferry *trial = NULL;
    if (!demo_ferry_succeeded(ferry_open(&desc, &trial)))
        return false;
    const ferry_info *info = ferry_get_info(trial);
    snprintf(run->window_renderer, sizeof run->window_renderer, "%s", info->display);
    snprintf(gl->uuid, sizeof gl->uuid, "%s", info->display_uuid ? info->display_uuid : "");
    gl->software = info->software_gl;
    ferry_close(trial);
    return true;
}

static bool prepare_window(demo_run *run) {
    window_gl gl;
    if (!demo_gl_load() || !identify_window(run, &gl))
        return false;
    const demo_draw draw = run->options.draw;
    if (draw != DEMO_DRAW_COMPUTE && !(draw == DEMO_DRAW_AUTO && gl.software && !named_route(run)))
        return true;
    const forecast expected = foresee(run, gl.uuid);
    if (expected.device >= 0 && strcmp(expected.uuid, gl.uuid) != 0)
        return move_drawing_to_gpu(run, expected.device);
    run->drawing_device = expected.device;
    return true;
}

bool demo_run_open_context(demo_run *run) {
    const demo_options *options = &run->options;
    const bool picture_asked = options->screenshot || options->record;
    if (options->headless) {
        run->wants_new_picture = options->frames < 0 && !picture_asked;
    } else {
        const char *why = NULL;
        run->window = demo_window_open(run->demo->name, options->window, &why);
        if (run->window)
            return demo_loss_watch(run->window, demo_run_rescue, run) && prepare_window(run);
        demo_say("no window can be made (%s), so this run is headless", why);
        run->wants_new_picture = !picture_asked;
    }
    return open_headless(run);
}

void demo_run_suggest_drawing_on_gpu(demo_run *run) {
    const char *route = named_route(run);
    if (run->window && run->options.draw == DEMO_DRAW_AUTO && route &&
        strcasecmp(route, "staged") != 0 && foresee(run, NULL).device >= 0)
        demo_say("with --draw compute, the compute GPU would draw for the window, by the %s route",
                 route);
}
