// Choosing where a run computes, and by which route.
#include "demo/memory.h"
#include "demo/run.h"

static const char *gpu_obstacle(void *user) {
    const demo_solver *cuda = ((const demo_run *)user)->layout.cuda;
    return cuda->obstacle ? cuda->obstacle() : NULL;
}

static void log_message(void *user, ferry_message id, const char *text) {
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
        .device_bytes = demo_memory_on_device(run),
        .gpu_obstacle = gpu_obstacle,
        .user = run,
    };
}

static bool open_ferry(demo_run *run) {
    ferry_desc desc = demo_run_needs(run);
    desc.log = log_message;
    if (run->headless.display)
        desc.get_proc_address = demo_headless_get_proc_address;
    else if (run->window)
        desc.get_proc_address = demo_window_get_proc_address;
    // Left to choose, staged and peer might compute on another GPU than the one that draws.
    char ordinal[16];
    snprintf(ordinal, sizeof ordinal, "%d", run->drawing_device);
    if (run->options.draw == DEMO_DRAW_COMPUTE && run->drawing_device >= 0)
        desc.device = ordinal;
    if (!demo_ferry_succeeded(ferry_open(&desc, &run->ferry))) {
        demo_run_suggest_drawing_on_gpu(run);
        return false;
    }
    run->info = ferry_get_info(run->ferry);
    run->solver = run->info->on_device ? run->layout.cuda : run->layout.cpu;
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

static void announce(const demo_run *run) {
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

static void explain(const demo_run *run) {
    // Standard output may be spoken for by a file named "-".
    FILE *stream = demo_options_use_standard_output(&run->options) ? stderr : stdout;
    if (demo_run_relays(run))
        fprintf(stream,
                "The window is on %s. The compute GPU draws for it through EGL, because %s.\n",
                run->window_renderer,
                run->options.draw == DEMO_DRAW_COMPUTE ? "that was asked for"
                                                       : "the window's GL is software");
    fprintf(stream, "%sRoute: %s, computing on %s, because %s.\n", run->info->reasons,
            run->info->route, run->info->compute, run->info->why);
    fflush(stream);
}

bool demo_run_choose(demo_run *run) {
    if (!open_ferry(run))
        return false;
    if (run->options.explain)
        explain(run);
    if (!honours_options(run))
        return false;
    announce(run);
    return true;
}
