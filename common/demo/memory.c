#include "demo/memory.h"

#include <string.h>

#include "demo/compute/free_memory.h"

enum {
    STAGED_SLOTS = 3,
    CANVAS_BYTES_PER_PIXEL = 8,  // colour and depth
    CAPTURE_BYTES_PER_PIXEL = 5, // RGB, and a video's planes
    RELAY_BYTES_PER_PIXEL = 12,  // two slots, and the window's copy
};

static size_t pixels(const demo_run *run) {
    return (size_t)run->options.window.width * (size_t)run->options.window.height;
}

// What GL holds besides the channel's ring.
static size_t drawing_bytes(const demo_run *run) {
    const demo_layout *layout = &run->layout;
    const size_t texture = layout->channel.format == FERRY_FORMAT_BUFFER ? 0 : layout->frame_bytes;
    const demo_extent drawn = demo_run_drawn_size(run, run->options.window);
    const size_t input = layout->has_input ? 3 * layout->frame_bytes : 0;
    return input + texture + layout->painter_bytes +
           layout->painter_bytes_per_pixel * (size_t)drawn.width * (size_t)drawn.height +
           CANVAS_BYTES_PER_PIXEL * pixels(run);
}

size_t demo_memory_on_device(const demo_run *run) {
    if (!run->layout.cuda)
        return 0;
    const size_t frames = run->options.draw == DEMO_DRAW_NONE ? 1 : STAGED_SLOTS;
    return run->layout.cuda->footprint(run->settings) + frames * run->layout.frame_bytes +
           (run->drawing_device >= 0 ? drawing_bytes(run) : 0);
}

static size_t host_frames(const ferry_info *info) {
    if (info->staging)
        return strcmp(info->staging, "upload") == 0 ? 2 * STAGED_SLOTS : STAGED_SLOTS;
    return info->on_device ? 0 : 1;
}

static size_t host_bytes_needed(const demo_run *run) {
    const demo_options *options = &run->options;
    const size_t state = run->layout.state_floats * sizeof(float);
    size_t bytes = host_frames(run->info) * run->layout.frame_bytes;
    if (!run->info->on_device || options->verify)
        bytes += run->layout.cpu->footprint(run->settings);
    if (options->dump || options->verify)
        bytes += state;
    if (options->verify)
        bytes += state + run->layout.frame_bytes;
    if (run->info->software_gl)
        bytes += drawing_bytes(run);
    if (demo_run_relays(run))
        bytes += RELAY_BYTES_PER_PIXEL * pixels(run);
    if (options->screenshot || options->record || run->wants_new_picture)
        bytes += CAPTURE_BYTES_PER_PIXEL * pixels(run);
    return bytes;
}

bool demo_memory_check_host(const demo_run *run) {
    const size_t needed = host_bytes_needed(run), available = demo_free_memory();
    const size_t mebibyte = (size_t)1 << 20U;
    return needed <= available ||
           DEMO_FAIL("this run needs %zu MiB of memory and %zu MiB are available; choose a smaller "
                     "--size or --window",
                     (needed + mebibyte - 1) / mebibyte, available / mebibyte);
}
