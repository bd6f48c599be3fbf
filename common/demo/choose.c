// Choosing where a run computes, and by which route.
#include <errno.h>
#include <string.h>

#include "demo/memory.h"
#include "demo/run.h"

static const char *gpu_obstacle(void *user) {
    const demo_solver *cuda = ((const demo_run *)user)->layout.cuda;
    return cuda->obstacle ? cuda->obstacle() : NULL;
}

static void log_message(void *user, ferry_message_id id, const char *text) {
    (void)user;
    // The line that announces the choice says why a GPU was passed over.
    if (id != FERRY_MESSAGE_GPU_PASSED_OVER)
        demo_say("%s", text);
}

ferry_desc demo_run_needs(demo_run *run) {
    return (ferry_desc){
        .route = run->options.route,
        .device = run->options.device,
        .accept_cpu = true,
        .min_free_bytes = demo_memory_on_device(run),
        .gpu_obstacle = gpu_obstacle,
        .user = run,
    };
}

// Ferry in the context that draws.
static ferry_desc needs_to_draw(demo_run *run) {
    ferry_desc desc = demo_run_needs(run);
    desc.log = log_message;
    if (run->headless.display)
        desc.get_proc_address = demo_headless_get_proc_address;
    else if (run->window)
        desc.get_proc_address = demo_window_get_proc_address;
    return desc;
}

// `device` is a CUDA ordinal, or negative to leave the descriptor's.
static ferry_status open_on(ferry_desc desc, int device, ferry **opened) {
    char ordinal[16];
    snprintf(ordinal, sizeof ordinal, "%d", device);
    if (device >= 0)
        desc.device = ordinal;
    return ferry_open(&desc, opened);
}

static bool open_ferry(demo_run *run) {
    // Left to choose, staged and peer might compute on another GPU than the one that draws.
    const int device = run->options.draw == DEMO_DRAW_COMPUTE ? run->drawing_device : -1;
    if (!demo_ferry_succeeded(open_on(needs_to_draw(run), device, &run->ferry))) {
        demo_run_suggest_drawing_on_gpu(run);
        return false;
    }
    run->info = ferry_get_info(run->ferry);
    return true;
}

static bool honours_options(const demo_run *run) {
    const ferry_info *info = run->info;
    if (run->options.verify && !info->on_device)
        return DEMO_FAIL("--verify needs a CUDA device, and this run would compute on the CPU: "
                         "%s%s",
                         info->why, run->options.explain ? "" : ". --explain says more");
    if (run->options.draw == DEMO_DRAW_COMPUTE && !info->on_device)
        return DEMO_FAIL("--draw compute needs a CUDA device, and this run would compute on the "
                         "CPU: %s. Use --draw display",
                         info->why);
    if (run->options.draw == DEMO_DRAW_COMPUTE && run->drawing_device < 0)
        return DEMO_FAIL("--draw compute asks the compute GPU to draw, but %s computes and %s "
                         "draws. Use --draw display",
                         info->compute, info->display);
    return true;
}

void demo_run_announce(const demo_run *run) {
    const ferry_info *info = run->info;
    const char *article = info->on_device ? "" : "the ";
    if (demo_run_relays(run))
        demo_say("computing on %s%s, drawing on %s, by the %s route: %s; pictures are copied to "
                 "the window on %s",
                 article, info->compute, info->display, info->route, info->why,
                 run->window_renderer);
    else if (info->display)
        demo_say("computing on %s%s, drawing on %s, by the %s route: %s", article, info->compute,
                 info->display, info->route, info->why);
    else
        demo_say("computing on %s%s, drawing nothing: %s", article, info->compute, info->why);
}

static bool explain(const demo_run *run) {
    // Standard output may be spoken for by one of the files.
    FILE *stream = demo_options_use_standard_output(&run->options) ? stderr : stdout;
    if (demo_run_relays(run))
        fprintf(stream,
                "The window is on %s. The compute GPU draws for it through EGL, because %s.\n",
                run->window_renderer,
                run->options.draw == DEMO_DRAW_COMPUTE ? "that was asked for"
                                                       : "the window's GL is software");
    fprintf(stream, "%sRoute: %s, computing on %s, because %s.\n", run->info->reasons,
            run->info->route, run->info->compute, run->info->why);
    // A reader that has seen enough, such as head, is no reason to give up the run.
    return fflush(stream) == 0 || errno == EPIPE || demo_output_flush_standard();
}

bool demo_run_choose(demo_run *run) {
    if (!open_ferry(run))
        return false;
    if ((run->options.explain && !explain(run)) || !honours_options(run))
        return false;
    demo_run_announce(run);
    return true;
}

// ---- Another route, in mid-run ------------------------------------------------------------------

// A simulation that is on a GPU stays on it, and has its memory there already.
static ferry_status open_route(demo_run *run, ferry_desc desc, const char *route, ferry **opened) {
    desc.route = route;
    if (strcmp(route, "cpu") == 0) {
        desc.device = "auto";
        return ferry_open(&desc, opened);
    }
    if (run->info->on_device)
        desc.min_free_bytes = 0;
    return open_on(desc, run->info->on_device ? run->info->device : run->drawing_device, opened);
}

bool demo_run_reopen(demo_run *run, const char *route) {
    if (!demo_ferry_succeeded(open_route(run, needs_to_draw(run), route, &run->ferry)))
        return false;
    run->info = ferry_get_info(run->ferry);
    return true;
}

// A dry run, since a route that nobody has asked for might upset the driver.
const char *demo_run_route_obstacle(demo_run *run, const char *route) {
    // Asking for the CPU is also the way round a driver that hangs, so CUDA is left alone.
    if (demo_run_names_route(run, "cpu"))
        return NULL;
    ferry_desc desc = needs_to_draw(run);
    desc.dry_run = true;
    ferry *plan = NULL;
    const ferry_status status = open_route(run, desc, route, &plan);
    ferry_close(plan);
    return status == FERRY_OK ? NULL : ferry_last_error();
}
