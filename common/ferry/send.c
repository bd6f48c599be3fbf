// ferry_channel_send: a frame from the program's own memory.
#include <string.h>

#include "ferry/channel.h"
#include "ferry/gpu.h"

static ferry_status check_source(const ferry_endpoint *endpoint, const ferry_source *source) {
    const ferry_channel_desc *desc = &endpoint->desc;
    const char *wrong = NULL;
    if (desc->backward || desc->as_array)
        wrong = "this channel is backward, or gives arrays; make one that is neither";
    else if (!desc->format && (source->pitch || source->top_first))
        wrong = "a buffer has no rows; leave pitch and top_first 0, or use an image channel";
    else if (source->bytes > endpoint->bytes)
        wrong = "the source has more bytes than the channel; resize that first";
    else if (desc->format && source->bytes && source->bytes != endpoint->bytes)
        wrong = "an image travels whole; leave bytes 0";
    else if (source->pitch && desc->levels > 1)
        wrong = "several levels cannot share a pitch; pack them tightly, and leave it 0";
    else if (source->pitch && source->pitch < ferry_level_of(desc, 0).row_bytes)
        wrong = "the pitch is less than a row; give it in bytes, and not in pixels";
    else if (source->pitch > PTRDIFF_MAX)
        wrong = "the pitch is negative; to turn an image over, set top_first";
    return wrong ? FERRY_RAISE(FERRY_ERROR_ARGUMENT, "ferry_channel_send: %s", wrong) : FERRY_OK;
}

static ferry_rows rows_of(const ferry_channel *channel, const ferry_source *source, int index,
                          size_t length) {
    const ferry_channel_desc *desc = &channel->endpoint.desc;
    const ferry_level level =
        desc->format ? ferry_level_of(desc, index) : (ferry_level){1, 1, 1, length, 0, length};
    return (ferry_rows){(char *)channel->frame.data + level.offset,
                        (const char *)source->data + level.offset,
                        source->pitch ? source->pitch : level.row_bytes, level, source->top_first};
}

static void copy_on_host(ferry_rows rows) {
    const size_t height = (size_t)rows.level.height, bytes = rows.level.row_bytes;
    for (size_t row = 0; row < height * (size_t)rows.level.slices; row++)
        memcpy((char *)rows.to + (rows.flip ? ferry_flipped(row, height) : row) * bytes,
               (const char *)rows.from + row * rows.pitch, bytes);
}

static ferry_status send(ferry_channel *channel, const ferry_source *source) {
    const ferry_ends *ends = &channel->owner->ends;
    const size_t length = source->bytes ? source->bytes : channel->endpoint.bytes;
    FERRY_TRY(ferry_begin_frames(&channel, 1));
    const int count = channel->endpoint.desc.levels;
    ferry_rows levels[FERRY_MAX_LEVELS];
    for (int i = 0; i < count; i++)
        levels[i] = rows_of(channel, source, i, length);
    const ferry_source_place place =
        FERRY_WITH_CUDA ? ferry_source_find(ends, source->data) : (ferry_source_place){0};
    if (FERRY_WITH_CUDA &&
        (FERRY_ON_GPU(ends) || place.on_gpu || place.is_shared || source->stream))
        FERRY_TRY(ferry_source_fetch(ends, source, place, levels, count));
    else
        for (int i = 0; i < count; i++)
            copy_on_host(levels[i]);
    return ferry_submit_frame(channel, length);
}

ferry_status ferry_channel_send(ferry_channel *channel, const ferry_source *source) {
    FERRY_TRY(ferry_check_call(__func__, channel, source && source->data, false));
    FERRY_TRY(check_source(&channel->endpoint, source));
    channel->failure = send(channel, source);
    return channel->failure;
}
