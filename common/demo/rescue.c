// Saving a run's files after its window is lost. The old GL context is never touched again, and
// nothing is freed, since that would touch it.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "demo/run.h"

#if FERRY_WITH_CUDA
#include "demo/compute/cuda_check.h"
#endif

enum {
    CONTEXT_TIMEOUT_SECONDS = 20
};

// A new thread starts on device 0.
static bool select_device(const ferry_info *info) {
#if FERRY_WITH_CUDA
    return !info->on_device || DEMO_CUDA(cudaSetDevice, info->device);
#else
    return !info->on_device;
#endif
}

// The run ends as one with --draw none does.
static void save_state(demo_run run) {
    run.channel = run.input = NULL;
    run.options.record = run.options.screenshot = NULL;
    if (run.options.verify)
        demo_say("the window was lost, so nothing was verified");
    run.options.verify = false;
    if (demo_stopwatch_finish(&run.stopwatch) &&
        demo_run_make_undrawn_frame(&run, run.layout.frame_bytes))
        demo_run_finish(&run);
}

static void give_up_picture(int signal_number) {
    (void)signal_number;
    static const char message[] = "GL has stopped answering, so there is no screenshot\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

// The driver that drew in the window may hold its locks for ever. So Mesa is preferred to it, the
// route is one that needs no interop, and the attempt has a time limit.
static bool draw_headless(demo_run *run) {
    const int device = run->info->device;
    const int drawer = demo_run_relays(run) ? device : -1;
    run->window = NULL;
    run->headless = (demo_headless){0};
    signal(SIGALRM, give_up_picture);
    alarm(CONTEXT_TIMEOUT_SECONDS);
    const bool ready = (demo_headless_open(&run->headless, drawer) ||
                        demo_headless_open_on_gpu(&run->headless, device)) &&
                       demo_gl_load() &&
                       demo_run_reopen(run, run->info->on_device ? "staged" : "cpu");
    alarm(0);
    return ready;
}

static bool save_picture(demo_run run) {
    const demo_extent size = run.canvas.size;
    run.canvas = (demo_canvas){run.canvas.samples};
    run.channel = run.input = NULL;
    run.painter = NULL;
    return demo_run_processor(&run)->finish(run.info->stream) && draw_headless(&run) &&
           demo_canvas_resize(&run.canvas, size) && demo_run_make_parts(&run) &&
           demo_run_screenshot(&run, run.options.screenshot);
}

// What needs least comes first: the video needs nothing, the state CUDA, and the picture GL.
static void save(demo_run *run) {
    if (run->video.output.file)
        demo_video_commit(&run->video);
    if (!select_device(run->info))
        return;
    save_state(*run);
    if (run->options.screenshot && !save_picture(*run))
        demo_say("the last frame could not be drawn again, so there is no screenshot");
}

void demo_run_rescue(void *user, const char *cause) {
    demo_run *run = user;
    const bool has_results = !run->has_ended && run->frames > 0;
    demo_say("%s%s", cause,
             has_results || run->has_ended ? "" : " before the first frame, so nothing is saved");
    if (has_results)
        save(run);
    demo_video_close(&run->video);
    // Not exit, which would run the drivers' clean-up.
    _exit(run->has_ended ? run->exit_status : EXIT_FAILURE);
}
