#include "support/program.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[64];
static const char *last_printed = "", *last_said = "";

// Everything that a test reads is freed when it ends.
typedef struct block {
    struct block *earlier;
    max_align_t memory[];
} block;

static block *kept;

static void *keep(size_t bytes) {
    block *added = calloc(1, sizeof *added + bytes);
    if (!added)
        abort();
    added->earlier = kept;
    kept = added;
    return added->memory;
}

static void free_later(void *memory) {
    (void)memory;
}

static int shell(const char *script) {
    const int result = system(script); // NOLINT(cert-env33-c): the commands are the tests' own
    return WIFEXITED(result) ? WEXITSTATUS(result) : -1;
}

int enter_empty_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/ferry-test-XXXXXX");
    cJSON_InitHooks(&(cJSON_Hooks){keep, free_later});
    return mkdtemp(folder) && chdir(folder) == 0 && mkdir("work", 0700) == 0 ? chdir("work") : -1;
}

int leave_folder(void **state) {
    (void)state;
    while (kept) {
        block *last = kept;
        kept = last->earlier;
        free(last);
    }
    char script[128];
    snprintf(script, sizeof script, "rm -rf %s", folder);
    return chdir("/") == 0 ? shell(script) : -1;
}

void run_expecting(int status, const char *format, ...) {
    char command[4096], script[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(script, sizeof script,
             "await() { for _ in $(seq 1200); do eval \"$*\" && return; sleep 0.05; done;"
             "          echo \"never happened: $*\" >&2; kill $!; exit 99; }\n"
             "{ %s\n} >../printed 2>../said",
             command);
    const int result = shell(script);
    last_printed = read_file("../printed", NULL);
    last_said = read_file("../said", NULL);
    if (result != status)
        fail_msg("%s\nexited with %d, not %d, and said:\n%s", command, result, status, last_said);
}

const char *printed(void) {
    return last_printed;
}

const char *said(void) {
    return last_said;
}

const char *read_file(const char *path, size_t *size) {
    struct stat status = {0};
    if (stat(path, &status) != 0)
        fail_msg("%s does not exist", path);
    const size_t bytes = (size_t)status.st_size;
    char *contents = keep(bytes + 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(contents, 1, bytes, file), bytes);
    fclose(file);
    if (size)
        *size = bytes;
    return contents;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

const cJSON *read_report(const char *path) {
    const cJSON *report = cJSON_ParseWithOpts(read_file(path, NULL), NULL, true);
    assert_non_null(report);
    return report;
}

const char *report_text(const cJSON *report, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(report, key);
    assert_true(cJSON_IsString(item));
    return cJSON_GetStringValue(item);
}

double report_number(const cJSON *report, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(report, key);
    assert_true(cJSON_IsNumber(item));
    return cJSON_GetNumberValue(item);
}

picture read_png(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        fail_msg("%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGB;
    uint8_t *rgb = keep((size_t)3 * image.width * image.height);
    assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    return (picture){(int)image.width, (int)image.height, rgb};
}

double psnr(const char *first_path, const char *second_path) {
    const picture first = read_png(first_path), second = read_png(second_path);
    assert_int_equal(first.width, second.width);
    assert_int_equal(first.height, second.height);
    const int count = 3 * first.width * first.height;
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += pow(first.rgb[i] - second.rgb[i], 2);
    return 10 * log10(255.0 * 255.0 * count / squares);
}

double first_in_npy(const char *path) {
    float value = 0;
    memcpy(&value, strchr(read_file(path, NULL) + 10, '\n') + 1, sizeof value);
    return (double)value;
}
