// What the direct route and the staged route's ways spare, counted by the double.
#include "double/double.h"
#include "library/suite.h"
#include "support/images.h"

static const double_gpu display = {"Display", .draws = true};
static int uploads; // by GL, on the calling thread
static int failing_upload;
static GLenum pending_error;

static void count_texture(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                          GLsizei height, GLenum format, GLenum type, const void *pixels) {
    uploads++;
    glTexSubImage2D(target, level, x, y, width, height, format, type, pixels);
}

static void count_buffer(GLenum target, GLintptr offset, GLsizeiptr bytes, const void *data) {
    uploads++;
    glBufferSubData(target, offset, bytes, data);
}

static void count_copy(GLenum source, GLenum target, GLintptr from, GLintptr to, GLsizeiptr bytes) {
    if (++uploads == failing_upload)
        pending_error = GL_OUT_OF_MEMORY;
    else
        glCopyBufferSubData(source, target, from, to, bytes);
}

static GLenum get_error(void) {
    const GLenum error = pending_error ? pending_error : glGetError();
    pending_error = GL_NO_ERROR;
    return error;
}

static ferry_proc get_counting_proc(const char *name) {
    if (strcmp(name, "glGetError") == 0)
        return (ferry_proc)get_error;
    if (strcmp(name, "glTexSubImage2D") == 0)
        return (ferry_proc)count_texture;
    if (strcmp(name, "glCopyBufferSubData") == 0)
        return (ferry_proc)count_copy;
    return strcmp(name, "glBufferSubData") == 0 ? (ferry_proc)count_buffer
                                                : double_get_proc_address(name);
}

enum {
    CHANNELS = 4
};

// What one frame on each of four such channels takes, once the rings are full.
static void expect_cost(double_machine machine, ferry_channel_desc desc, bool own,
                        double_counts cost, int by_gl) {
    double_reset(&machine);
    assert_ok(ferry_open(&(ferry_desc){get_counting_proc}, &suite_ferry));
    ferry_channel *channels[CHANNELS];
    for (int i = 0; i < CHANNELS; i++) {
        desc.object = own ? object_create(&desc) : 0;
        channels[i] = suite_create(desc);
    }
    double_counts before = {0};
    for (int round = 0; round < 6; round++) {
        const ferry_frame *frames[CHANNELS];
        const ferry_view *view = NULL;
        before = double_count();
        uploads = 0;
        assert_ok(ferry_channel_begin_all(channels, CHANNELS, frames));
        for (int i = 0; i < CHANNELS; i++)
            assert_ok(ferry_channel_submit(channels[i]));
        for (int i = 0; i < CHANNELS; i++)
            assert_ok(ferry_channel_view(channels[i], &view));
    }
    assert_int_equal(double_count().maps - before.maps, cost.maps);
    assert_int_equal(double_count().unmaps - before.unmaps, cost.maps);
    assert_int_equal(double_count().copies - before.copies, CHANNELS * cost.copies);
    assert_int_equal(double_count().host_functions - before.host_functions,
                     CHANNELS * cost.host_functions);
    assert_int_equal(double_count().creations, before.creations);
    assert_int_equal(uploads, CHANNELS * by_gl);
    ferry_close(suite_ferry);
    assert_int_equal(double_count().alive, 0);
}

static const double_counts no_copy = {.maps = 1}, one_copy = {.maps = 1, .copies = 1};

TEST(several_channels_switch_once_in_either_direction_and_at_any_depth) {
    for (int i = 0; i < 4; i++)
        expect_cost((double_machine){{display}},
                    (ferry_channel_desc){64, .depth = i / 2 * 3, .backward = i % 2}, false, no_copy,
                    0);
}

TEST(an_image_goes_into_its_texture_by_one_copy_and_an_array_by_none) {
    ferry_channel_desc image = {0, FERRY_FORMAT_RGBA8, 8, 8, .target = GL_TEXTURE_2D};
    for (int own = 0; own < 2; own++) {
        image.as_array = false;
        for (image.depth = 3; image.depth > 0; image.depth--)
            expect_cost((double_machine){{display}}, image, own, one_copy, 0);
        image.as_array = true;
        expect_cost((double_machine){{display}}, image, own, no_copy, 0);
    }
}

TEST(a_texture_that_cuda_refuses_is_reached_through_a_buffer) {
    expect_cost((double_machine){{display}, .refuses_gl_images = true},
                (ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 8, 8}, false, no_copy, 1);
}

TEST(a_persistent_buffer_costs_no_copy_unless_the_driver_moves_it) {
    const ferry_channel_desc state_in_vbo = {64, .persistent = true};
    for (int own = 0; own < 2; own++) {
        expect_cost((double_machine){{display}, .keeps_addresses = true}, state_in_vbo, own,
                    no_copy, 0);
        expect_cost((double_machine){{display}}, state_in_vbo, own, one_copy, 0);
    }
}

TEST(the_drawing_thread_uploads_no_large_frame) {
    for (int backward = 0; backward < 2; backward++)
        expect_cost((double_machine){{{"Tesla"}}, .refuses_to_lock = true},
                    (ferry_channel_desc){1 << 20, .depth = 3, .backward = backward}, false,
                    (double_counts){.copies = 1, .host_functions = 1}, 0);
}

TEST(kernels_write_a_small_write_only_frame_straight_into_gls_memory) {
    for (int pinned = 0; pinned < 2; pinned++) {
        const double_machine machine = {{{"Tesla"}}, .refuses_gl_mappings = pinned};
        expect_cost(machine, (ferry_channel_desc){64 << 10, .depth = 3, .write_only = true}, false,
                    (double_counts){0}, 0);
        expect_cost(machine, (ferry_channel_desc){64 << 10, .depth = 3}, false,
                    (double_counts){.copies = 1}, 0);
        expect_cost(machine, (ferry_channel_desc){1 << 20, .depth = 3, .write_only = true}, false,
                    (double_counts){.copies = 1}, 0);
    }
    expect_cost((double_machine){{{"Tesla"}}, .refuses_stream_writes = true},
                (ferry_channel_desc){64, .write_only = true}, false, (double_counts){.copies = 1},
                0);
}

TEST(a_channel_is_not_made_if_the_check_has_cost_the_objects_contents) {
    ferry_channel_desc desc = {64};
    uint8_t *contents = plain_bytes(desc.bytes, 1), found[64];
    desc.object = object_create(&desc);
    int refused = 0;
    for (int nth = 1, reached = true; reached; nth++) {
        double_reset(&(double_machine){{display}});
        assert_ok(ferry_open(&(ferry_desc){get_counting_proc}, &suite_ferry));
        object_write(&desc, contents);
        ferry_channel *channel = NULL;
        uploads = 0;
        failing_upload = nth;
        refused += ferry_channel_create(suite_ferry, &desc, &channel) != FERRY_OK;
        reached = uploads >= nth;
        failing_upload = 0;
        object_read(&desc, found);
        assert_true(!channel || memcmp(found, contents, desc.bytes) == 0);
        ferry_close(suite_ferry);
        assert_int_equal(double_count().alive, 0);
    }
    assert_int_equal(refused, 1);
    object_delete(&desc);
    free(contents);
}

// Showing a frame on this route makes GL write to it, and the first contents go as a frame.
TEST(the_first_persistent_frame_on_imported_waits_for_gl) {
    double_reset(&(double_machine){{display}});
    assert_ok(ferry_open(&(ferry_desc){get_counting_proc, "imported"}, &suite_ferry));
    ferry_channel *channel = suite_create((ferry_channel_desc){64, .persistent = true});
    const long before = double_count().fence_waits;
    const ferry_frame *frame = NULL;
    assert_ok(ferry_channel_begin(channel, &frame));
    assert_int_equal(double_count().fence_waits, before + 1);
    ferry_close(suite_ferry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_channels_switch_once_in_either_direction_and_at_any_depth),
        cmocka_unit_test(an_image_goes_into_its_texture_by_one_copy_and_an_array_by_none),
        cmocka_unit_test(a_texture_that_cuda_refuses_is_reached_through_a_buffer),
        cmocka_unit_test(a_persistent_buffer_costs_no_copy_unless_the_driver_moves_it),
        cmocka_unit_test(the_drawing_thread_uploads_no_large_frame),
        cmocka_unit_test(kernels_write_a_small_write_only_frame_straight_into_gls_memory),
        cmocka_unit_test(a_channel_is_not_made_if_the_check_has_cost_the_objects_contents),
        cmocka_unit_test(the_first_persistent_frame_on_imported_waits_for_gl),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
