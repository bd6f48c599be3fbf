// Making and freeing what a run needs. The loop allocates only at the user's bidding, or when a
// frame outgrows its channel.
#include <math.h>
#include <stdlib.h>

#include "demo/memory.h"
#include "demo/run.h"

static bool create_canvas(demo_run *run) {
    run->orbit = run->layout.orbit;
    return demo_canvas_resize(&run->canvas, run->options.window) &&
           (!demo_run_relays(run) ||
            demo_relay_open(&run->relay, &run->headless, run->window, run->canvas.size));
}

static bool make_drawing(demo_run *run) {
    ferry_channel_desc output = run->layout.channel;
    output.depth = run->info->overlap_depth;
    if (!run->channel &&
        !demo_ferry_succeeded(ferry_channel_create(run->ferry, &output, &run->channel)))
        return false;
    ferry_channel_desc input = run->layout.channel;
    input.backward = true;
    if (run->layout.has_input && !run->input &&
        !demo_ferry_succeeded(ferry_channel_create(run->ferry, &input, &run->input)))
        return false;
    if (!run->painter)
        run->painter = run->demo->painter->create(run->settings, run->quality);
    return run->painter && demo_gl_check("preparing to draw");
}

bool demo_run_make_undrawn_frame(demo_run *run, size_t bytes) {
    run->undrawn = (demo_frame){demo_run_processor(run)->allocate(bytes), .bytes = bytes};
    return run->undrawn.data != NULL;
}

// The initial state goes through every slot, so the solver has met each address before the loop
// starts, and a ring has something to show while the first step is on its way.
static bool prime(demo_run *run) {
    const int slots = run->channel ? ferry_channel_depth(run->channel) : 1;
    for (int i = 0; i < slots; i++)
        if (!demo_run_resubmit(run, NULL))
            return false;
    return true;
}

bool demo_run_make_parts(demo_run *run) {
    const ferry_info *info = run->info;
    run->solver = info->on_device ? run->layout.cuda : run->layout.cpu;
    if (!(info->display ? make_drawing(run)
                        : demo_run_make_undrawn_frame(run, run->layout.frame_bytes)))
        return false;
    if (!run->simulation) {
        run->simulation =
            run->solver->create(run->settings, (uint32_t)run->options.seed, info->stream);
        run->seconds = 0;
        run->gauge = (double)NAN;
        run->gauge_due = 0;
    }
    return run->simulation &&
           (run->stopwatch.processor ||
            demo_stopwatch_create(&run->stopwatch, demo_run_processor(run), info->stream)) &&
           prime(run);
}

void demo_run_free_parts(demo_run *run, const demo_run *kept) {
    if (run->simulation && run->ferry)
        demo_run_processor(run)->finish(run->info->stream);
    if (run->channel != kept->channel)
        ferry_channel_destroy(run->channel);
    if (run->input != kept->input)
        ferry_channel_destroy(run->input);
    if (run->simulation && run->simulation != kept->simulation)
        run->solver->destroy(run->simulation);
    if (run->undrawn.data && run->undrawn.data != kept->undrawn.data)
        demo_run_processor(run)->release(run->undrawn.data);
    if (run->painter && run->painter != kept->painter)
        run->demo->painter->destroy(run->painter);
    if (run->ferry != kept->ferry) {
        demo_stopwatch_destroy(&run->stopwatch);
        ferry_close(run->ferry);
    }
    free(run->settings);
}

static bool open_recording(demo_run *run) {
    const demo_options *options = &run->options;
    return !options->record ||
           (demo_canvas_prepare_to_read(&run->canvas) &&
            demo_video_open(&run->video, options->record, options->window, demo_run_fixed_dt(run)));
}

static bool can_save_new_picture(const demo_run *run) {
    char path[PATH_MAX];
    demo_output_new_picture_name(run->demo->name, path);
    return demo_output_check(path);
}

bool demo_run_create(demo_run *run) {
    if (!run->window)
        demo_options_limit_frames(&run->options);
    if (!demo_memory_check_host(run) || (run->wants_new_picture && !can_save_new_picture(run)))
        return false;
    return (!run->info->display || create_canvas(run)) && demo_run_make_parts(run) &&
           open_recording(run);
}

void demo_run_destroy(demo_run *run) {
    demo_video_close(&run->video);
    demo_canvas_destroy(&run->canvas);
    demo_relay_close(&run->relay);
    demo_run_free_parts(run, &(const demo_run){0});
    demo_headless_close(&run->headless);
    demo_window_close(run->window);
}
