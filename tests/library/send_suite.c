// ferry_channel_send, from the host and from every GPU that there is.
#include "library/suite.h"
#include "support/images.h"

// Where the program keeps its frame. On a GPU, it is written on a stream of the program's own.
typedef struct place {
    int device; // or -1 for the host
    ferry_stream stream;
    void *data;
} place;

static int gpu_count(void) {
    int count = 0;
#if FERRY_WITH_CUDA
    if (cudaGetDeviceCount(&count) != cudaSuccess)
        (void)cudaGetLastError();
#endif
    return count;
}

static void write_to(const place *self, const void *bytes, size_t count) {
    if (self->device < 0) {
        memcpy(self->data, bytes, count);
        return;
    }
#if FERRY_WITH_CUDA
    assert_int_equal(cudaSetDevice(self->device), 0);
    assert_int_equal(cudaMemcpyAsync(self->data, bytes, count, cudaMemcpyDefault, self->stream), 0);
#endif
}

static place open_place(int device, bool has_stream, size_t bytes) {
    place self = {device, .data = device < 0 ? malloc(bytes) : NULL};
#if FERRY_WITH_CUDA
    if (device >= 0)
        assert_true(
            cudaSetDevice(device) == 0 && cudaMalloc(&self.data, bytes) == 0 &&
            (!has_stream || cudaStreamCreateWithFlags(&self.stream, cudaStreamNonBlocking) == 0));
#else
    (void)has_stream;
#endif
    return self;
}

static void settle(const place *self) {
#if FERRY_WITH_CUDA
    if (self->device >= 0)
        assert_true(cudaSetDevice(self->device) == 0 && cudaStreamSynchronize(self->stream) == 0);
#else
    (void)self;
#endif
}

static void close_place(const place *self) {
    if (self->device < 0)
        free(self->data);
#if FERRY_WITH_CUDA
    else
        assert_true(cudaFree(self->data) == 0 &&
                    (!self->stream || cudaStreamDestroy(self->stream) == 0));
#endif
}

// The program overwrites its memory straight after the call, and before the frame is viewed.
static void send_from(int device, bool has_stream, ferry_channel_desc desc, ferry_source source) {
    ferry_channel *channel = suite_create(desc);
    desc = *ferry_channel_get_desc(channel);
    const size_t bytes = source.bytes ? source.bytes : ferry_channel_bytes(&desc);
    const size_t height = desc.format ? (size_t)desc.height : 1,
                 rows = height * (desc.layers ? (size_t)desc.layers : 1);
    const size_t row_bytes = bytes / rows, pitch = source.pitch ? source.pitch : row_bytes;
    const size_t span = (rows - 1) * pitch + row_bytes;
    uint8_t *sent = plain_bytes(span, 1), *later = plain_bytes(span, 2), *arrived = malloc(bytes);
    const place from = open_place(device, has_stream, span);
    source.data = from.data;
    source.stream = from.stream;
    write_to(&from, sent, span);
    assert_ok(ferry_channel_send(channel, &source));
    write_to(&from, later, span);
    settle(&from);

    const ferry_view *view = NULL;
    assert_ok(ferry_channel_view(channel, &view));
    assert_int_equal(view->bytes, bytes);
    desc.object = view->buffer + view->texture;
    desc.bytes = view->bytes;
    object_read(&desc, arrived);
    for (size_t row = 0; row < rows; row++) {
        const size_t y = source.top_first ? height - 1 - row % height : row % height;
        assert_memory_equal(arrived + (row / height * height + y) * row_bytes, sent + row * pitch,
                            row_bytes);
    }
    close_place(&from);
    ferry_channel_destroy(channel);
    free(sent);
    free(later);
    free(arrived);
}

TEST(a_frame_is_sent_from_anywhere_with_any_pitch_and_either_way_up) {
    static const ferry_channel_desc images[] = {{0, FERRY_FORMAT_R8, 7, 5},
                                                {0, FERRY_FORMAT_RGBA8, 5, 6, 3},
                                                {0, FERRY_FORMAT_RGBA32F, 300, 9},
                                                {0, FERRY_FORMAT_RG8, 9, 1}};
    for (int device = -1; device < gpu_count(); device++) {
        for (size_t i = 0; i < 8 * COUNT(images); i++) {
            const size_t row =
                (size_t)images[i / 8].width * test_format_of(images[i / 8].format)->bytes;
            send_from(device, i & 1U, images[i / 8],
                      (ferry_source){.pitch = i & 2U ? row + 13 : 0, .top_first = i & 4U});
        }
        send_from(device, true, (ferry_channel_desc){1 << 20, .depth = 3}, (ferry_source){0});
        send_from(device, false, (ferry_channel_desc){1000}, (ferry_source){.bytes = 77});
    }
}

#if FERRY_WITH_CUDA
enum {
    BYTES = 1 << 20
};

// The host overwrites `memory` as soon as it is sent.
static void expect_sent(void *memory, const uint8_t *expected) {
    ferry_channel *channel = suite_create((ferry_channel_desc){BYTES});
    const ferry_view *view = NULL;
    uint8_t *arrived = malloc(BYTES);
    assert_ok(ferry_channel_send(channel, &(ferry_source){memory}));
    memset(memory, 0, BYTES);
    assert_ok(ferry_channel_view(channel, &view));
    object_read(&(ferry_channel_desc){BYTES, .object = view->buffer}, arrived);
    assert_memory_equal(arrived, expected, BYTES);
    free(arrived);
}

TEST(memory_that_both_the_host_and_a_gpu_reach_is_sent_in_order_with_both) {
    uint8_t *sent = plain_bytes(BYTES, 1);
    void *managed = NULL, *locked = NULL;
    const int device = ferry_get_info(suite_ferry)->device;
    assert_int_equal(cudaSetDevice(device < 0 ? 0 : device), 0);
    assert_int_equal(cudaMallocManaged(&managed, BYTES, cudaMemAttachGlobal), 0);
    expect_sent(memcpy(managed, sent, BYTES), sent);

    // The default stream is still writing this.
    assert_int_equal(cudaMallocHost(&locked, BYTES), 0);
    assert_int_equal(
        cudaMemcpyAsync(locked, memcpy(managed, sent, BYTES), BYTES, cudaMemcpyDefault, NULL), 0);
    expect_sent(locked, sent);
    assert_true(cudaFree(managed) == 0 && cudaFreeHost(locked) == 0);
    free(sent);
}
#endif

TEST(each_level_is_turned_over_by_itself) {
    const uint8_t sent[] = {1, 2, 3, 4, 5, 6, 7}, expected[] = {4, 3, 2, 1, 6, 5, 7};
    uint8_t arrived[sizeof sent];
    ferry_channel *channel =
        suite_create((ferry_channel_desc){0, FERRY_FORMAT_R8, 1, 4, .levels = 3});
    const ferry_view *view = NULL;
    assert_ok(ferry_channel_send(channel, &(ferry_source){sent, .top_first = true}));
    assert_ok(ferry_channel_view(channel, &view));
    object_read(ferry_channel_get_desc(channel), arrived);
    assert_memory_equal(arrived, expected, sizeof sent);
}

TEST(a_source_that_does_not_fit_is_refused_and_the_channel_goes_on) {
    const char data[64] = "";
    const ferry_channel_desc image = {0, FERRY_FORMAT_RGBA8, 4, 4};
    const struct {
        ferry_channel_desc desc;
        ferry_source source;
    } bad[] = {
        {{64}, {NULL}},
        {{64}, {data, .bytes = 65}},
        {{64}, {data, .pitch = 8}},
        {{64}, {data, .top_first = true}},
        {{64, .backward = true}, {data}},
        {image, {data, .pitch = 4}},
        {image, {data, .pitch = (size_t)-16}},
        {image, {data, .bytes = 8}},
        {{0, FERRY_FORMAT_R8, 4, 4, .as_array = true}, {data}},
        {{0, FERRY_FORMAT_R8, 4, 4, .levels = 2}, {data, .pitch = 4}},
    };
    for (size_t i = 0; i < COUNT(bad); i++) {
        ferry_channel *channel = suite_create(bad[i].desc);
        const ferry_frame *frame = NULL;
        assert_int_equal(ferry_channel_send(channel, &bad[i].source), FERRY_ERROR_ARGUMENT);
        assert_ok(ferry_channel_begin(channel, &frame));
        assert_int_equal(ferry_channel_send(channel, &(ferry_source){data}), FERRY_ERROR_STATE);
    }
}

int send_suite_run(void) {
    const struct CMUnitTest tests[] = {
        WITH_FERRY(a_frame_is_sent_from_anywhere_with_any_pitch_and_either_way_up),
        WITH_FERRY(each_level_is_turned_over_by_itself),
        WITH_FERRY(a_source_that_does_not_fit_is_refused_and_the_channel_goes_on),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
#if FERRY_WITH_CUDA
    const struct CMUnitTest with_a_gpu[] = {
        WITH_FERRY(memory_that_both_the_host_and_a_gpu_reach_is_sent_in_order_with_both)};
    if (gpu_count() > 0)
        failures += cmocka_run_group_tests(with_a_gpu, NULL, NULL);
#endif
    return failures;
}
