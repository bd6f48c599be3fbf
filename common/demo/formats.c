#include "demo/formats.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"

bool demo_save_png(const char *path, const char *stem, ferry_picture picture) {
    ferry_output output;
    if (!(path ? ferry_output_open(&output, path) : ferry_output_open_new_picture(&output, stem)))
        return false;
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)picture.size.width,
        .height = (png_uint_32)picture.size.height,
        .format = PNG_FORMAT_RGB,
    };
    const png_int_32 bottom_up_stride = -3 * picture.size.width;
    if (!png_image_write_to_stdio(&image, output.file, 0, picture.rgb, bottom_up_stride, NULL)) {
        if (ferry_output_healthy(&output))
            ferry_say("cannot write \"%s\": %s", output.path, image.message);
        ferry_output_abandon(&output);
    }
    const bool saved = ferry_output_commit(&output);
    if (saved && !path)
        ferry_say("saved %s", output.path);
    return saved;
}

bool demo_save_npy(const char *path, const size_t shape[DEMO_MAX_RANK], const float *values) {
    char header[256] = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
    size_t count = 1;
    for (int axis = 0; axis < DEMO_MAX_RANK && shape[axis] > 0; axis++) {
        FERRY_APPEND(header, "%zu, ", shape[axis]);
        count *= shape[axis];
    }
    FERRY_APPEND(header, "), }");

    ferry_output output;
    if (!ferry_output_open(&output, path))
        return false;
    // Version 1.0: ten bytes, then the header, padded so that the data starts at a multiple of 64.
    const int padded = ((int)strlen(header) + 10) / 64 * 64 + 64 - 10;
    fprintf(output.file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, padded, 0, padded - 1, header);
    fwrite(values, sizeof *values, count, output.file);
    return ferry_output_commit(&output);
}

// ---- Video: 4:2:0, in limited range -------------------------------------------------------------

// The weights of red, green and blue, in 65536ths.
typedef struct colour_matrix {
    int y[3];
    int cb[3];
    int cr[3];
} colour_matrix;

// The format has no tag for the matrix, so this is the one that players guess from the size. The
// ffmpeg command in docs/demos.md holds the same rule.
static const colour_matrix *matrix_for(ferry_extent size) {
    static const colour_matrix bt601 = {
        {16829, 33039, 6416}, {-9714, -19070, 28784}, {28784, -24103, -4681}};
    static const colour_matrix bt709 = {
        {11966, 40254, 4064}, {-6596, -22188, 28784}, {28784, -26145, -2639}};
    return size.width >= 1280 || size.height > 576 ? &bt709 : &bt601;
}

static size_t chroma_bytes(ferry_extent size) {
    return ferry_area((ferry_extent){(size.width + 1) / 2, (size.height + 1) / 2});
}

// Counts rows from the top, and repeats the last row and column for pictures of odd size.
static const uint8_t *pixel(ferry_picture picture, int x, int y) {
    const ferry_extent size = picture.size;
    const size_t column = (size_t)(x < size.width ? x : size.width - 1);
    const size_t row = (size_t)(y < size.height ? size.height - 1 - y : 0);
    return picture.rgb + 3 * (row * (size_t)size.width + column);
}

static int weigh(const uint8_t *rgb, const int weights[3]) {
    return weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2];
}

static uint8_t *write_luma(ferry_picture picture, const int weights[3], uint8_t *out) {
    for (int y = 0; y < picture.size.height; y++)
        for (int x = 0; x < picture.size.width; x++)
            *out++ = (uint8_t)(16 + (weigh(pixel(picture, x, y), weights) + 32768) / 65536);
    return out;
}

static uint8_t *write_chroma(ferry_picture picture, const int weights[3], uint8_t *out) {
    for (int y = 0; y < picture.size.height; y += 2) {
        for (int x = 0; x < picture.size.width; x += 2) {
            int sum = 0;
            for (int corner = 0; corner < 4; corner++)
                sum += weigh(pixel(picture, x + corner % 2, y + corner / 2), weights);
            *out++ = (uint8_t)((128 * 65536 + sum / 4 + 32768) / 65536);
        }
    }
    return out;
}

bool demo_video_open(demo_video *video, const char *path, ferry_extent size, double dt) {
    video->planes = malloc(ferry_area(size) + 2 * chroma_bytes(size));
    if (!video->planes)
        return FERRY_FAIL("out of memory for a video frame; use a smaller --window");
    // A signal that ends the wait for a pipe's reader ends the run as it would a frame later.
    ferry_catch_interrupts();
    if (!ferry_output_open(&video->output, path))
        return ferry_interrupted();
    // The frames so far are a video that plays, so they are worth leaving behind.
    ferry_remove_if_killed(NULL);
    // A time-lapse or a slow motion has no real-time rate that a player could keep.
    const long millihertz = dt >= 1.0 / 240 && dt <= 1 ? lround(1000 / dt) : 60000;
    const long divisor = millihertz % 1000 == 0 ? 1000 : 1;
    fprintf(video->output.file, "YUV4MPEG2 W%d H%d F%ld:%ld Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
            size.width, size.height, millihertz / divisor, 1000 / divisor);
    return true;
}

void demo_video_add(demo_video *video, ferry_picture picture) {
    const colour_matrix *matrix = matrix_for(picture.size);
    uint8_t *end = write_luma(picture, matrix->y, video->planes);
    end = write_chroma(picture, matrix->cb, end);
    end = write_chroma(picture, matrix->cr, end);
    fputs("FRAME\n", video->output.file);
    fwrite(video->planes, 1, (size_t)(end - video->planes), video->output.file);
    ferry_output_healthy(&video->output);
}

void demo_video_close(demo_video *video) {
    ferry_output_abandon(&video->output);
    free(video->planes);
    video->planes = NULL;
}
