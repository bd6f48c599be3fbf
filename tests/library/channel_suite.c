// The order of frames and of calls.
#include "library/other_context.h"
#include "library/suite.h"
#include "support/random.h"

static void send(ferry_channel *channel, uint32_t salt) {
    assert_ok(fill_frame(channel, salt));
    assert_ok(ferry_channel_submit(channel));
}

static void expect(ferry_channel *channel, bool drain, uint32_t frame) {
    const ferry_view *view = NULL;
    assert_ok((drain ? ferry_channel_drain : ferry_channel_view)(channel, &view));
    assert_int_equal(view->frame, frame);
    assert_view_holds(view, frame);
}

TEST(frames_arrive_in_order_at_every_depth) {
    for (int i = 0; i < 2 * FERRY_MAX_DEPTH; i++) {
        const int depth = 1 + i / 2;
        ferry_channel *channel =
            suite_create((ferry_channel_desc){.bytes = 40000, .depth = depth, .backward = i % 2});
        for (uint32_t frame = 0; frame < 20; frame++) {
            send(channel, frame);
            expect(channel, false, depth == 1 || frame == 0 ? frame : frame - 1);
        }
        expect(channel, true, 19);
        expect(channel, false, 19);
        ferry_channel_destroy(channel);
    }
}

TEST(by_default_a_view_is_the_frame_just_submitted) {
    for (int backward = 0; backward < 2; backward++) {
        ferry_channel *channel =
            suite_create((ferry_channel_desc){.bytes = 16, .backward = backward});
        for (uint32_t frame = 0; frame < 5; frame++) {
            send(channel, frame);
            expect(channel, false, frame);
        }
    }
    const bool copies = strcmp(suite_route, "direct") != 0 && strcmp(suite_route, "cpu") != 0;
    assert_int_equal(ferry_get_info(suite_ferry)->overlap_depth, copies ? 3 : 1);
}

TEST(a_deep_ring_catches_up_when_nothing_more_is_submitted) {
    for (int backward = 0; backward < 2; backward++) {
        ferry_channel *channel =
            suite_create((ferry_channel_desc){16, .depth = 3, .backward = backward});
        send(channel, 0);
        for (uint32_t frame = 1; frame < 5; frame++) {
            send(channel, frame);
            expect(channel, false, frame - 1);
            expect(channel, false, frame);
            expect(channel, false, frame);
        }
    }
}

// ---- The wrong context --------------------------------------------------------------------------

static void assert_every_call_is_refused(ferry_channel *idle, ferry_channel *filling,
                                         ferry_channel *image) {
    const ferry_frame *frame = NULL;
    const ferry_view *view = NULL;
    ferry_channel *made = NULL;
    assert_int_equal(ferry_channel_begin(idle, &frame), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_view(idle, &view), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_drain(idle, &view), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_resize(idle, 128), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_resize_image(image, 8, 8), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_submit(filling), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_submit_bytes(filling, 4), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_create(suite_ferry, &(ferry_channel_desc){64}, &made),
                     FERRY_ERROR_STATE);
    assert_contains(ferry_last_error(), "GL context");
    ferry_channel_destroy(idle);
}

TEST(in_any_other_context_calls_are_refused_and_nothing_is_lost) {
    for (other_kind kind = OTHER_NONE; kind <= OTHER_SHARING; kind++) {
        ferry_channel *idle = suite_create((ferry_channel_desc){64});
        ferry_channel *filling = suite_create((ferry_channel_desc){64});
        ferry_channel *image = suite_create(
            (ferry_channel_desc){.format = FERRY_FORMAT_RGBA8, .width = 4, .height = 4});
        send(idle, 0);
        assert_ok(fill_frame(filling, 0));

        other_context other = other_context_enter(kind);
        assert_every_call_is_refused(idle, filling, image);
        other_context_leave(&other);

        expect(idle, false, 0);
        assert_ok(ferry_channel_submit(filling));
        expect(filling, false, 0);
    }
}

static int wrong_context_messages;

static void count_wrong_context(void *user, ferry_message_id id, const char *text) {
    (void)user;
    (void)text;
    wrong_context_messages += id == FERRY_MESSAGE_WRONG_CONTEXT;
}

TEST(closing_in_another_context_leaves_that_contexts_objects_alone) {
    for (other_kind kind = OTHER_NONE; kind <= OTHER_SHARING; kind++) {
        // Ferry gets a context of its own here, which takes what is left behind with it.
        other_context own = other_context_enter(OTHER_EMPTY);
        const ferry_desc desc = {context_get_proc_address, suite_route, .accept_cpu = true,
                                 .log = count_wrong_context};
        ferry *closed = NULL;
        ferry_channel *channel = NULL;
        assert_ok(ferry_open(&desc, &closed));
        const ferry_channel_desc buffers = {64, .depth = 2};
        assert_ok(ferry_channel_create(closed, &buffers, &channel));
        const ferry_channel_desc image = {0, FERRY_FORMAT_R32F, 4, 4, .backward = true};
        assert_ok(ferry_channel_create(closed, &image, &channel));

        wrong_context_messages = 0;
        other_context other = other_context_enter(kind);
        ferry_close(closed);
        assert_int_equal(wrong_context_messages, 1);
        other_context_leave(&other);
        other_context_leave(&own);
    }
}

TEST(odd_tiny_and_large_sizes_arrive) {
    static const size_t sizes[] = {1, 2, 3, 5, 63, 4095, 4097, 1 << 20, (1 << 20) + 1, 3 << 20};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        ferry_channel *channel =
            suite_create((ferry_channel_desc){.bytes = sizes[i / 2], .backward = i % 2});
        for (uint32_t frame = 0; frame < 4; frame++) {
            send(channel, frame);
            expect(channel, true, frame);
        }
        ferry_channel_destroy(channel);
    }
}

TEST(a_resize_drops_the_frames_on_their_way_and_goes_on_counting) {
    for (int backward = 0; backward < 2; backward++) {
        ferry_channel *channel =
            suite_create((ferry_channel_desc){100, .depth = 3, .backward = backward});
        const ferry_view *view = NULL;
        send(channel, 0);
        send(channel, 1);
        assert_ok(ferry_channel_resize(channel, 100));
        assert_int_equal(ferry_channel_resize(channel, 0), FERRY_ERROR_ARGUMENT);
        assert_int_equal(ferry_channel_resize_image(channel, 5, 5), FERRY_ERROR_ARGUMENT);
        expect(channel, false, 0);
        assert_ok(ferry_channel_resize(channel, 70001));
        assert_int_equal(ferry_channel_view(channel, &view), FERRY_ERROR_STATE);
        send(channel, 2);
        expect(channel, false, 2);
        assert_ok(ferry_channel_view(channel, &view));
        assert_int_equal(view->bytes, 70001);
    }
}

// What the channel should be doing, by ferry.h alone.
typedef struct model {
    ferry_channel *channel;
    size_t bytes;
    bool filling;
    uint32_t sent, oldest;
} model;

static void call_at_random(model *self) {
    const ferry_status between_frames = self->filling ? FERRY_ERROR_STATE : FERRY_OK;
    const size_t bytes = 1 + (size_t)random_below(3000);
    const ferry_view *view = NULL;
    const int call = random_below(16);
    if (call < 5) {
        assert_int_equal(fill_frame(self->channel, self->sent), between_frames);
        self->filling = true;
    } else if (call < 11) {
        const ferry_status status = ferry_channel_submit_bytes(self->channel, bytes / 2);
        assert_int_equal(status, !self->filling            ? FERRY_ERROR_STATE
                                 : bytes / 2 > self->bytes ? FERRY_ERROR_ARGUMENT
                                                           : FERRY_OK);
        self->sent += status == FERRY_OK;
        self->filling &= status != FERRY_OK;
    } else if (call < 15) {
        const ferry_status status =
            (call % 2 ? ferry_channel_view : ferry_channel_drain)(self->channel, &view);
        assert_int_equal(status, self->sent == self->oldest ? FERRY_ERROR_STATE : between_frames);
        if (status == FERRY_OK)
            assert_view_holds(view, (uint32_t)view->frame);
    } else if (bytes != self->bytes) {
        assert_int_equal(ferry_channel_resize(self->channel, bytes), between_frames);
        self->bytes = self->filling ? self->bytes : bytes;
        self->oldest = self->filling ? self->oldest : self->sent;
    }
}

TEST(any_order_of_calls_on_several_channels_is_obeyed_or_refused) {
    model models[4] = {{0}};
    for (int turn = 0; turn < 1000; turn++) {
        model *next = &models[random_below(COUNT(models))];
        if (!next->channel || random_below(50) == 0) {
            ferry_channel_destroy(next->channel);
            const ferry_channel_desc desc = {2000, .depth = 1 + random_below(3),
                                             .backward = random_below(2)};
            *next = (model){suite_create(desc), desc.bytes};
        }
        call_at_random(next);
    }
}

static const ferry_view *send_image(ferry_channel *channel, const void *pixels) {
    const ferry_frame *frame = NULL;
    const ferry_view *view = NULL;
    assert_ok(ferry_channel_begin(channel, &frame));
    if (!frame->on_device)
        memcpy(frame->data, pixels, frame->bytes);
#if FERRY_WITH_CUDA
    if (frame->on_device)
        assert_int_equal(cudaMemcpyAsync(frame->data, pixels, frame->bytes, cudaMemcpyHostToDevice,
                                         frame->stream),
                         cudaSuccess);
#endif
    assert_ok(ferry_channel_submit(channel));
    assert_ok(ferry_channel_drain(channel, &view));
    return view;
}

TEST(images_of_every_format_arrive_with_tight_rows) {
    static const struct {
        ferry_format format;
        GLenum components, type;
        size_t bytes;
    } formats[] = {
        {FERRY_FORMAT_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
        {FERRY_FORMAT_R16F, GL_RED, GL_HALF_FLOAT, 2},
        {FERRY_FORMAT_RG16F, GL_RG, GL_HALF_FLOAT, 4},
        {FERRY_FORMAT_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
        {FERRY_FORMAT_R32F, GL_RED, GL_FLOAT, 4},
        {FERRY_FORMAT_RG32F, GL_RG, GL_FLOAT, 8},
        {FERRY_FORMAT_RGBA32F, GL_RGBA, GL_FLOAT, 16},
    };
    // Bytes in this range make ordinary numbers in every format, which GL must not alter.
    uint8_t pixels[7 * 5 * 3 * 16], arrived[sizeof pixels];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(0x20 + i % 61);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);

    for (size_t i = 0; i < 2 * COUNT(formats); i++) {
        const size_t kind = i / 2;
        const int layers = i % 2 ? 3 : 0;
        const GLenum target = layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
        const ferry_view *view = send_image(
            suite_create((ferry_channel_desc){
                .format = formats[kind].format, .width = 7, .height = 5, .layers = layers}),
            pixels);
        assert_int_equal(view->bytes, formats[kind].bytes * 7 * 5 * (layers ? 3 : 1));
        memset(arrived, 0, sizeof arrived);
        glBindTexture(target, view->texture);
        glGetTexImage(target, 0, formats[kind].components, formats[kind].type, arrived);
        assert_memory_equal(arrived, pixels, view->bytes);
    }
}

// Draws 2 on the bottom row and 1 on the rest.
static void draw_rows(ferry_channel *channel, int width, int height) {
    const ferry_frame *frame = NULL;
    assert_ok(ferry_channel_begin(channel, &frame));
    assert_int_equal(frame->bytes, 2 * width * height);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, frame->texture, 0);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){1});
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, width, 1);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){2});
    glDisable(GL_SCISSOR_TEST);
    glDeleteFramebuffers(1, &framebuffer);
    assert_int_equal(ferry_channel_submit_bytes(channel, 2), FERRY_ERROR_ARGUMENT);
    assert_ok(ferry_channel_submit(channel));
}

TEST(what_gl_draws_comes_back_bottom_row_first_at_each_size) {
    enum {
        HALF_ONE = 0x3c00,
        HALF_TWO = 0x4000
    };
    ferry_channel *channel = suite_create((ferry_channel_desc){
        .format = FERRY_FORMAT_R16F, .width = 3, .height = 5, .backward = true});
    uint16_t *pixels = allocate_for_reads(suite_ferry, 256);
    glPixelStorei(GL_PACK_ROW_LENGTH, 99);
    static const int sizes[][2] = {{3, 5}, {5, 3}, {11, 7}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        const int width = sizes[i][0], height = sizes[i][1];
        const ferry_view *view = NULL;
        assert_ok(ferry_channel_resize_image(channel, width, height));
        draw_rows(channel, width, height);
        assert_ok(ferry_channel_view(channel, &view));
        assert_ok(queue_read(view, pixels));
        assert_ok(await_reads(suite_ferry));
        for (int pixel = 0; pixel < width * height; pixel++)
            assert_int_equal(pixels[pixel], pixel < width ? HALF_TWO : HALF_ONE);
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    free_for_reads(suite_ferry, pixels);
}

TEST(a_resized_image_keeps_its_texture) {
    const uint8_t pixels[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    ferry_channel *channel =
        suite_create((ferry_channel_desc){.format = FERRY_FORMAT_RGBA8, .width = 1, .height = 1});
    const GLuint texture = send_image(channel, pixels)->texture;
    assert_int_equal(ferry_channel_resize(channel, 12), FERRY_ERROR_ARGUMENT);
    assert_int_equal(ferry_channel_resize_image(channel, 1 << 30, 1), FERRY_ERROR_REFUSED);
    assert_ok(ferry_channel_resize_image(channel, 3, 1));
    assert_int_equal(send_image(channel, pixels)->texture, texture);
    uint8_t arrived[sizeof pixels];
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, arrived);
    assert_memory_equal(arrived, pixels, sizeof pixels);
}

static GLint gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

TEST(the_programs_gl_state_is_kept_and_does_no_harm) {
    GLuint buffer = 0, texture = 0;
    glGenBuffers(1, &buffer);
    glGenTextures(1, &texture);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 99);

    const uint8_t pixels[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    const ferry_view *view = send_image(
        suite_create((ferry_channel_desc){.format = FERRY_FORMAT_RGBA8, .width = 1, .height = 2}),
        pixels);
    assert_int_equal(gl_integer(GL_COPY_READ_BUFFER), buffer);
    assert_int_equal(gl_integer(GL_COPY_WRITE_BUFFER), buffer);
    assert_int_equal(gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING), buffer);
    assert_int_equal(gl_integer(GL_TEXTURE_BINDING_2D), texture);
    assert_int_equal(gl_integer(GL_UNPACK_ROW_LENGTH), 99);

    uint8_t arrived[sizeof pixels];
    glBindTexture(GL_TEXTURE_2D, view->texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, arrived);
    assert_memory_equal(arrived, pixels, sizeof pixels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glDeleteBuffers(1, &buffer);
    glDeleteTextures(1, &texture);
}

TEST(calls_out_of_order_are_refused_and_change_nothing) {
    ferry_channel *channel = suite_create((ferry_channel_desc){.bytes = 256});
    const ferry_frame *frame = NULL;
    const ferry_view *view = NULL;
    assert_int_equal(ferry_channel_submit(channel), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_view(channel, &view), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_begin(channel, NULL), FERRY_ERROR_ARGUMENT);
    assert_int_equal(ferry_channel_begin(NULL, &frame), FERRY_ERROR_ARGUMENT);
    assert_ok(fill_frame(channel, 0));
    assert_int_equal(ferry_channel_begin(channel, &frame), FERRY_ERROR_STATE);
    assert_int_equal(ferry_channel_drain(channel, &view), FERRY_ERROR_STATE);
    assert_contains(ferry_last_error(), "ferry_channel_submit");
    assert_ok(ferry_channel_submit(channel));
    expect(channel, false, 0);
    assert_ok(fill_frame(channel, 1)); // and it is closed in mid-frame
}

TEST(bad_descriptors_are_refused) {
    static const ferry_channel_desc bad[] = {
        {.bytes = 0},
        {.bytes = SIZE_MAX},
        {.bytes = 4, .depth = -1},
        {.bytes = 4, .depth = FERRY_MAX_DEPTH + 1},
        {.bytes = 4, .width = 1, .height = 1},
        {.format = FERRY_FORMAT_R32F, .width = 4},
        {.format = FERRY_FORMAT_R32F, .width = 4, .height = 4, .layers = -1},
        {.format = FERRY_FORMAT_R32F, .width = 4, .height = 4, .bytes = 64},
        {.format = (ferry_format)99, .width = 4, .height = 4},
    };
    ferry_channel *channel = NULL;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(ferry_channel_create(suite_ferry, &bad[i], &channel),
                         FERRY_ERROR_ARGUMENT);
    const ferry_channel_desc wide = {.format = FERRY_FORMAT_R32F, .width = 1 << 30, .height = 1};
    assert_int_equal(ferry_channel_create(suite_ferry, &wide, &channel), FERRY_ERROR_REFUSED);
    assert_null(channel);
}

int channel_suite_run(void) {
    const struct CMUnitTest tests[] = {
        WITH_FERRY(frames_arrive_in_order_at_every_depth),
        WITH_FERRY(by_default_a_view_is_the_frame_just_submitted),
        WITH_FERRY(a_deep_ring_catches_up_when_nothing_more_is_submitted),
        WITH_FERRY(in_any_other_context_calls_are_refused_and_nothing_is_lost),
        WITH_FERRY(closing_in_another_context_leaves_that_contexts_objects_alone),
        WITH_FERRY(odd_tiny_and_large_sizes_arrive),
        WITH_FERRY(a_resize_drops_the_frames_on_their_way_and_goes_on_counting),
        WITH_FERRY(any_order_of_calls_on_several_channels_is_obeyed_or_refused),
        WITH_FERRY(what_gl_draws_comes_back_bottom_row_first_at_each_size),
        WITH_FERRY(a_resized_image_keeps_its_texture),
        WITH_FERRY(images_of_every_format_arrive_with_tight_rows),
        WITH_FERRY(the_programs_gl_state_is_kept_and_does_no_harm),
        WITH_FERRY(calls_out_of_order_are_refused_and_change_nothing),
        WITH_FERRY(bad_descriptors_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
