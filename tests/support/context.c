#include "support/context.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/pattern.h"
#include "display/headless.h"
#include "support/gpu.h"
#include "support/images.h"

#if FERRY_WITH_CUDA
#include "base/cuda_error.h"
#include "ferry/error.h"

// A test's own CUDA call fails as one of Ferry's would.
#define ON_DEVICE(condition, call)                                                                 \
    do {                                                                                           \
        const int error = (condition) ? (int)(call) : 0;                                           \
        if (error)                                                                                 \
            return status_of(error);                                                               \
    } while (0)

static ferry_status status_of(int error) {
    (void)cudaGetLastError();
    ferry_error_set("the test's own CUDA call gave error %d", error);
    if (ferry_cuda_error_is_fatal(error))
        return FERRY_ERROR_DEVICE_LOST;
    return error == cudaErrorMemoryAllocation ? FERRY_ERROR_MEMORY : FERRY_ERROR_CUDA;
}
#else
#define ON_DEVICE(condition, call) assert_false(condition)
#endif

static struct ferry_headless headless;
static ferry_gl_loader load = ferry_headless_get_proc_address;

void context_open(int cuda_device) {
    if (ferry_headless_open(&headless, cuda_device) && display_gl_load())
        return;
    context_close();
    egl_device_or_skip(cuda_device);
    puts("Failed: EGL has the device, and no context was opened on it");
    exit(EXIT_FAILURE);
}

void context_close(void) {
    ferry_headless_close(&headless);
}

int context_set_up(void **state) {
    (void)state;
    context_open(-1);
    return 0;
}

int context_tear_down(void **state) {
    (void)state;
    context_close();
    return 0;
}

ferry_proc context_get_proc_address(const char *name) {
    return load(name);
}

void context_load_with(ferry_gl_loader loader) {
    load = loader;
}

// ---- Writing frames -----------------------------------------------------------------------------

// Through a second buffer, so that the write is queued, as drawing would be.
static void fill_buffer(GLuint buffer, size_t bytes, uint32_t salt) {
    void *pattern = malloc(bytes);
    ferry_pattern_fill(pattern, bytes, 0, salt);
    GLuint source = 0;
    glGenBuffers(1, &source);
    glBindBuffer(GL_COPY_READ_BUFFER, source);
    glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)bytes, pattern, GL_STREAM_DRAW);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)bytes);
    glDeleteBuffers(1, &source);
    free(pattern);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void fill_texture(const ferry_channel_desc *image, size_t bytes, uint32_t salt) {
    void *pattern = malloc(bytes);
    ferry_pattern_fill(pattern, bytes, 0, salt);
    object_write(image, pattern);
    free(pattern);
}

ferry_status fill_frame(ferry_channel *channel, uint32_t salt) {
    const ferry_frame *frame = NULL;
    const ferry_status status = ferry_channel_begin(channel, &frame);
    if (status != FERRY_OK)
        return status;
    ON_DEVICE(frame->on_device,
              ferry_pattern_launch(frame->data, frame->bytes, salt, frame->stream));
    if (frame->texture)
        fill_texture(ferry_channel_get_desc(channel), frame->bytes, salt);
    else if (frame->buffer)
        fill_buffer(frame->buffer, frame->bytes, salt);
    else if (!frame->on_device)
        ferry_pattern_fill(frame->data, frame->bytes, 0, salt);
    return FERRY_OK;
}

// ---- Reading views ------------------------------------------------------------------------------

// Through a second buffer, so that it is GL that reads the view, as it would to draw.
static void read_buffer(GLuint buffer, size_t bytes, void *data) {
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)bytes);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)bytes, data);
    glDeleteBuffers(1, &copy);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

ferry_status queue_read(const ferry_view *view, void *memory) {
    ON_DEVICE(view->on_device, cudaMemcpyAsync(memory, view->data, view->bytes,
                                               cudaMemcpyDeviceToHost, view->stream));
    if (!view->on_device)
        memcpy(memory, view->data, view->bytes);
    return FERRY_OK;
}

ferry_status await_reads(const ferry *link) {
    const ferry_info *info = ferry_get_info(link);
    ON_DEVICE(info->on_device, cudaStreamSynchronize(info->stream));
    return FERRY_OK;
}

static ferry_status read_view(const ferry_view *view, void *memory) {
    if (view->buffer) {
        read_buffer(view->buffer, view->bytes, memory);
        return FERRY_OK;
    }
    const ferry_status status = queue_read(view, memory);
    ON_DEVICE(view->on_device && status == FERRY_OK, cudaStreamSynchronize(view->stream));
    return status;
}

ferry_status check_view(const ferry_view *view, uint32_t salt) {
    void *expected = test_malloc(view->bytes), *arrived = test_malloc(view->bytes);
    ferry_pattern_fill(expected, view->bytes, 0, salt);
    const ferry_status status = read_view(view, arrived);
    const bool intact = status != FERRY_OK || memcmp(expected, arrived, view->bytes) == 0;
    test_free(arrived);
    test_free(expected);
    if (!intact)
        fail_msg("a view of %zu bytes does not hold frame %u", view->bytes, salt);
    return status;
}

// A copy into memory that is not locked would wait.
void *allocate_for_reads(const ferry *link, size_t bytes) {
    void *memory = ferry_get_info(link)->on_device ? NULL : malloc(bytes);
#if FERRY_WITH_CUDA
    if (!memory)
        assert_int_equal(cudaMallocHost(&memory, bytes), cudaSuccess);
#endif
    return memory;
}

void free_for_reads(const ferry *link, void *memory) {
    if (!ferry_get_info(link)->on_device)
        free(memory);
#if FERRY_WITH_CUDA
    else
        assert_int_equal(cudaFreeHost(memory), cudaSuccess);
#endif
}

int count_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (folder && readdir(folder))
        count++;
    assert_true(folder && closedir(folder) == 0);
    return count;
}
