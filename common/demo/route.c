#include "demo/route.h"

#include <errno.h>
#include <stdio.h>

#include "base/output.h"
#include "compute/fft.h"
#include "demo/memory.h"
#include "demo/simulation.h"

static void log_message(void *user, ferry_message_id id, const char *text) {
    (void)user;
    // The line that announces the choice says why a GPU was passed over.
    if (id != FERRY_MESSAGE_GPU_PASSED_OVER)
        ferry_say("%s", text);
}

ferry_desc demo_route_desc(const demo_options *options, const demo_settings *settings,
                           const ferry_display *display) {
    const bool has_gpu = !options->no_gpu.text[0];
    return (ferry_desc){
        .get_proc_address = display ? display->backend->get_proc_address : NULL,
        .route = has_gpu ? options->route : "cpu",
        .device = options->device,
        .accept_cpu = true,
        .min_free_bytes =
            demo_memory_on_gpu(options, settings, display && display->drawing_device >= 0),
        .log = log_message,
    };
}

bool demo_route_load_libraries(demo_options *options, const demo_settings *settings) {
    const demo_setup setup = demo_settings_setup(settings);
    const ferry_request *request = &options->request;
    if (!FERRY_WITH_CUDA || request->route == FERRY_ROUTE_CPU ||
        !demo_simulation_count(settings->layout.solver, &setup, true).uses_fft)
        return true;
    // cuFFT is large, so it is left alone unless there is a GPU to use it on.
    ferry *plan = NULL;
    const bool has_gpu =
        ferry_open(&(ferry_desc){.route = "auto", .device = "auto", .dry_run = true}, &plan) ==
        FERRY_OK;
    ferry_close(plan);
    const char *failure = has_gpu ? compute_load_cufft() : NULL;
    if (failure &&
        (request->route != FERRY_ROUTE_AUTO || request->device.kind != FERRY_DEVICE_AUTO))
        return FERRY_FAIL("no GPU can be used: %s", failure);
    FERRY_SET(options->no_gpu.text, "%s", failure ? failure : "");
    return true;
}

// `device` is a CUDA ordinal, or negative to leave the descriptor's.
static ferry *open_on(ferry_desc desc, int device) {
    char ordinal[16];
    FERRY_SET(ordinal, "%d", device);
    if (device >= 0)
        desc.device = ordinal;
    ferry *opened = NULL;
    ferry_succeeded(ferry_open(&desc, &opened));
    return opened;
}

ferry *demo_route_reopen(ferry_desc desc, ferry_route route, const ferry_info *now,
                         const ferry_display *display) {
    desc.route = ferry_route_get(route)->name;
    if (ferry_route_get(route)->needs == FERRY_NEEDS_NO_GPU) {
        desc.device = "auto";
        return open_on(desc, FERRY_NO_GPU);
    }
    if (now->on_device)
        desc.min_free_bytes = 0; // it has its memory there already
    return open_on(desc, now->on_device ? now->device : display->drawing_device);
}

// ---- Saying what was chosen ---------------------------------------------------------------------

const char *demo_route_why(const demo_options *options, const ferry_info *info) {
    return options->no_gpu.text[0] && !info->on_device ? options->no_gpu.text : info->why;
}

void demo_route_announce(const demo_options *options, const ferry_display *display,
                         const ferry_info *info) {
    const char *article = info->on_device ? "" : "the ", *why = demo_route_why(options, info);
    const bool copied = ferry_display_reads_back(display);
    if (display)
        ferry_say("computing on %s%s, drawing on %s, by the %s route: %s%s%s", article,
                  info->compute, info->display, info->route, why,
                  copied ? "; pictures are copied to the window on " : "",
                  copied ? display->window.renderer : "");
    else
        ferry_say("computing on %s%s, drawing nothing: %s", article, info->compute, why);
}

static bool explain(const demo_options *options, const ferry_display *display,
                    const ferry_info *info) {
    // Standard output may be spoken for by one of the files.
    FILE *stream = options->uses_standard_output ? stderr : stdout;
    if (ferry_display_reads_back(display))
        fprintf(stream,
                "The window is on %s. The compute GPU draws for it through EGL, because %s.\n",
                display->window.renderer,
                options->draw == FERRY_DRAW_COMPUTE ? "that was asked for"
                                                    : "the window's GL is software");
    fprintf(stream, "%sRoute: %s, computing on %s, because %s.\n", info->reasons, info->route,
            info->compute, demo_route_why(options, info));
    // A reader that has seen enough, such as head, is no reason to give up the run.
    return fflush(stream) == 0 || errno == EPIPE || ferry_output_flush_standard();
}

// ---- The first opening --------------------------------------------------------------------------

static bool honours_options(const demo_options *options, const ferry_display *display,
                            const ferry_info *info) {
    const char *why = demo_route_why(options, info);
    if (options->verify && !info->on_device)
        return FERRY_FAIL(
            "--verify needs a CUDA device, and this run would compute on the CPU: %s%s", why,
            options->explain ? "" : ". --explain says more");
    if (options->draw == FERRY_DRAW_COMPUTE && !info->on_device)
        return FERRY_FAIL("--draw compute needs a CUDA device, and this run would compute on the "
                          "CPU: %s. Use --draw display",
                          why);
    if (options->draw == FERRY_DRAW_COMPUTE && display->drawing_device < 0)
        return FERRY_FAIL("--draw compute asks the compute GPU to draw, but %s computes and %s "
                          "draws. Use --draw display",
                          info->compute, info->display);
    return true;
}

ferry *demo_route_open(const demo_options *options, const demo_settings *settings,
                       const ferry_display *display) {
    const ferry_desc desc = demo_route_desc(options, settings, display);
    // Left to choose, staged and peer might compute on another GPU than the one that draws.
    ferry *opened =
        open_on(desc, options->draw == FERRY_DRAW_COMPUTE ? display->drawing_device : FERRY_NO_GPU);
    if (!opened) {
        const ferry_route_row *asked = ferry_route_get(options->request.route);
        if (ferry_display_is_watched(display) && options->draw == FERRY_DRAW_AUTO &&
            asked->needs != FERRY_NEEDS_ANY_GPU && ferry_display_plan_device(desc) >= 0)
            ferry_say(
                "with --draw compute, the compute GPU would draw for the window, by the %s route",
                asked->name);
        return NULL;
    }
    const ferry_info *info = ferry_get_info(opened);
    if ((options->explain && !explain(options, display, info)) ||
        !honours_options(options, display, info)) {
        ferry_close(opened);
        return NULL;
    }
    demo_route_announce(options, display, info);
    return opened;
}
