// A frame through one of Ferry's channels, as any program would send it.
#include "bench/carriers.h"

#include "base/pattern.h"
#include "ferry/gpu.h"

static ferry_status create(bench_trip *trip) {
    FERRY_TRY(
        bench_reader_create(&trip->reader, trip->bytes, ferry_get_info(trip->ferry)->software_gl));
    const ferry_channel_desc desc = {.bytes = trip->bytes, .depth = trip->depth};
    return ferry_channel_create(trip->ferry, &desc, &trip->channel);
}

// After a drain, the next view is the same frame again.
static void read_once(bench_trip *trip, const ferry_view *view) {
    if (view->frame < trip->read)
        return;
    // By our own count, so that a frame that was left out fails the check.
    bench_reader_take(&trip->reader, view->buffer, trip->read++);
}

static ferry_status carry(bench_trip *trip) {
    const uint32_t number = trip->sent++;
    const ferry_frame *frame = NULL;
    FERRY_TRY(ferry_channel_begin(trip->channel, &frame));
    if (frame->on_device)
        FERRY_TRY(ferry_cuda.fill_pattern(frame->data, frame->bytes, number, frame->stream));
    else
        ferry_pattern_fill(frame->data, frame->bytes, 0, number);
    FERRY_TRY(ferry_channel_submit(trip->channel));

    const ferry_view *view = NULL;
    FERRY_TRY(ferry_channel_view(trip->channel, &view));
    trip->delay = (int)(number - view->frame);
    read_once(trip, view);
    return FERRY_OK;
}

static ferry_status finish(bench_trip *trip) {
    const ferry_view *view = NULL;
    FERRY_TRY(ferry_channel_drain(trip->channel, &view));
    read_once(trip, view);
    glFinish();
    return FERRY_OK;
}

ferry_status bench_check_reader(bench_trip *trip, bool whole, bool *intact) {
    return bench_reader_check(&trip->reader, whole, intact);
}

static void destroy(bench_trip *trip) {
    ferry_channel_destroy(trip->channel);
    bench_reader_destroy(&trip->reader);
}

const bench_carrier bench_by_channel = {create, NULL, carry, finish, bench_check_reader, destroy};
