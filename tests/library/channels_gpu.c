// The CUDA routes on a real GPU. With the argument "matched" it draws too; otherwise Mesa does.
#include "library/array_kernels.h"
#include "library/suite.h"
#include "support/gpu.h"
#include "support/images.h"

TEST(kernels_write_a_surface_and_sample_a_texture) {
    ferry_channel_desc desc = {0, FERRY_FORMAT_RGBA8, ARRAY_WIDTH, ARRAY_HEIGHT, .as_array = true};
    ferry_channel *out = suite_create(desc);
    desc.backward = true;
    ferry_channel *back = suite_create(desc);
    uint8_t pixels[ARRAY_HEIGHT * ARRAY_WIDTH * 4];
    float *colours = allocate_for_reads(suite_ferry, sizeof(float[sizeof pixels]));
    for (int number = 0; number < 3; number++) {
        const ferry_frame *frame = NULL;
        const ferry_view *view = NULL;
        assert_ok(ferry_channel_begin(out, &frame));
        assert_true(paint_array(frame->array, number, frame->stream));
        assert_ok(ferry_channel_submit(out));
        assert_ok(ferry_channel_view(out, &view));
        object_read(ferry_channel_get_desc(out), pixels);
        assert_ok(ferry_channel_begin(back, &frame));
        object_write(ferry_channel_get_desc(back), pixels);
        assert_ok(ferry_channel_submit(back));
        assert_ok(ferry_channel_view(back, &view));
        assert_true(sample_array(view->array, colours, view->stream));
        for (int i = 0; i < (int)sizeof pixels; i++) {
            const int expected[] = {i / 4 % ARRAY_WIDTH, i / 4 / ARRAY_WIDTH, number, 255};
            assert_int_equal(pixels[i], expected[i % 4]);
            assert_between(255 * (double)colours[i] - expected[i % 4], -0.01, 0.01);
        }
    }
    free_for_reads(suite_ferry, colours);
}

static int run_on(const char *route, const char *staging) {
    setenv("FERRY_STAGING", staging ? staging : "auto", 1);
    const struct CMUnitTest kernels[] = {WITH_FERRY(kernels_write_a_surface_and_sample_a_texture)};
    const int failures = suite_run(route, staging);
    return failures + cmocka_run_group_tests(kernels, NULL, NULL);
}

// Whether CUDA can lock GL's memory is up to the driver, so the suite follows what Ferry found.
static bool can_map(void) {
    ferry *opened = NULL;
    const bool mapped =
        ferry_open(&(ferry_desc){context_get_proc_address, "staged"}, &opened) == FERRY_OK &&
        strcmp(ferry_get_info(opened)->staging, "mapped") == 0;
    ferry_close(opened);
    return mapped || strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
}

int main(int argc, char **argv) {
    const bool matched = argc > 1 && strcmp(argv[1], "matched") == 0;
    const int device = gpu_or_skip();
    context_open(matched ? device : -1);
    int failures = suite_run("cpu", NULL);
    if (can_map())
        failures += run_on("staged", "mapped");
    if (GLEW_AMD_pinned_memory)
        failures += run_on("staged", "pinned");
    failures += run_on("staged", "upload");
    if (matched)
        failures += run_on("direct", NULL) + run_on("imported", NULL) + run_on("peer", NULL);
    context_close();
    return failures != 0;
}
