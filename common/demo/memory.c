#include "demo/memory.h"

#include "base/os.h"
#include "demo/render/graph.h"
#include "demo/simulation.h"

enum {
    CANVAS_BYTES_PER_PIXEL = 8,    // colour and depth
    CAPTURE_BYTES_PER_PIXEL = 5,   // RGB, and a video's planes
    READBACK_BYTES_PER_PIXEL = 12, // two slots, and the window's copy
};

static size_t solver_bytes(const demo_settings *settings, bool on_gpu) {
    const demo_setup setup = demo_settings_setup(settings);
    return demo_simulation_count(settings->layout.solver, &setup, on_gpu).bytes;
}

// One end of every channel's ring.
static size_t ring_bytes(const demo_settings *settings, size_t depth) {
    size_t bytes = 0;
    for (int i = 0; i < DEMO_MAX_CHANNELS; i++)
        bytes += (i == 0 ? depth : 1) * ferry_channel_bytes(&settings->layout.channels[i]);
    return bytes;
}

// What GL holds besides the rings.
static size_t drawing_bytes(const demo_settings *settings) {
    demo_setup setup = demo_settings_setup(settings);
    const size_t by_fragments = demo_drawing_bytes(settings->demo->renderer, &setup);
    // Whether GL has compute shaders may not be known yet.
    setup.compute_shaders = setup.quality == DEMO_QUALITY_HIGH;
    const size_t by_compute = demo_drawing_bytes(settings->demo->renderer, &setup);
    const bool has_textures = settings->layout.channels->format != FERRY_FORMAT_BUFFER;
    return (by_compute > by_fragments ? by_compute : by_fragments) +
           (has_textures ? ring_bytes(settings, 1) : 0) +
           CANVAS_BYTES_PER_PIXEL * ferry_area(settings->canvas);
}

size_t demo_memory_on_gpu(const demo_options *options, const demo_settings *settings,
                          bool draws_too) {
    // The route is not known yet, and a direct one may fall back to the deepest.
    const int depth =
        options->draw == DEMO_DRAW_NONE ? 1 : ferry_route_get(FERRY_ROUTE_STAGED)->overlap_depth;
    return solver_bytes(settings, true) +
           ring_bytes(settings, (size_t)(settings->depth > depth ? settings->depth : depth)) +
           (draws_too ? drawing_bytes(settings) : 0);
}

bool demo_memory_check_host(const demo_options *options, const demo_settings *settings,
                            const ferry_display *display, const ferry_info *info, int part_count) {
    const size_t state = settings->layout.state_floats * sizeof(float);
    const size_t ring =
        ring_bytes(settings, (size_t)(settings->depth > 0 ? settings->depth : info->overlap_depth));
    ferry_staging staging = FERRY_STAGING_AUTO;
    size_t needed = 0;
    if (info->staging && ferry_staging_named(info->staging, &staging))
        needed += staging == FERRY_STAGING_UPLOAD ? 2 * ring : ring;
    if (!info->on_device || options->verify)
        needed += solver_bytes(settings, false) + ring_bytes(settings, 1);
    needed *= (size_t)part_count;
    needed += (options->dump || options->verify ? state : 0) + (options->verify ? state : 0);
    if (info->software_gl)
        needed += drawing_bytes(settings);
    const bool is_read_back = ferry_display_reads_back(display) || options->serve;
    if (display)
        needed += ferry_area(settings->canvas) *
                  (size_t)(CAPTURE_BYTES_PER_PIXEL + (is_read_back ? READBACK_BYTES_PER_PIXEL : 0));

    const size_t available = ferry_free_memory(), mebibyte = (size_t)1 << 20U;
    return needed <= available ||
           FERRY_FAIL(
               "this run needs %zu MiB of memory and %zu MiB are available; choose a smaller "
               "--size or --window",
               (needed + mebibyte - 1) / mebibyte, available / mebibyte);
}
