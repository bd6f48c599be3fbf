#include "serve/gpu.h"

#include <cuda_runtime_api.h>

#include "base/cuda_error.h"
#include "serve/nvidia_jpeg.h"
#include "serve/problem.h"

typedef struct buffer {
    void *memory;
    size_t capacity;
} buffer;

struct ferry_gpu_encoder {
    int device;
    cudaStream_t stream; // nvJPEG's, which must not depend on how long the program keeps its own
    cudaEvent_t done;
    buffer rgb;
    buffer copy;          // page-locked, and only without nvJPEG
    ferry_nvjpeg *nvjpeg; // NULL if it did not load, or has failed
    ferry_message why_not_nvjpeg;
};

static bool succeeded(cudaError_t error, const char *call, ferry_message *problem) {
    if (error == cudaSuccess)
        return true;
    *problem = ferry_cuda_error_message(call, (int)error, cudaGetErrorString(error));
    cudaGetLastError(); // or the program would take the error for one of its own
    return false;
}

#define CHECK(function, ...) succeeded(function(__VA_ARGS__), #function, problem)

// cudaStreamSynchronize would spin a core. A blocking event puts the thread to sleep.
static bool sleep_until_done(ferry_gpu_encoder *self, cudaStream_t stream, ferry_message *problem) {
    if (CHECK(cudaEventRecord, self->done, stream) && CHECK(cudaEventSynchronize, self->done))
        return true;
    // The caller will take the work for finished, and may free the picture.
    succeeded(cudaStreamSynchronize(stream), "", &(ferry_message){""});
    return false;
}

static bool open_on(ferry_gpu_encoder **encoder, int device, ferry_message *problem) {
    if (*encoder && (*encoder)->device == device)
        return true;
    ferry_gpu_encoder_close(*encoder);
    *encoder = NULL;
    ferry_gpu_encoder *self = calloc(1, sizeof *self);
    if (!self)
        return FERRY_PROBLEM(problem, "there is no memory left for the GPU's encoder");
    self->device = device;
    if (!CHECK(cudaStreamCreateWithFlags, &self->stream, cudaStreamNonBlocking) ||
        !CHECK(cudaEventCreateWithFlags, &self->done,
               cudaEventBlockingSync | cudaEventDisableTiming)) {
        ferry_gpu_encoder_close(self);
        return false;
    }
    self->nvjpeg = ferry_nvjpeg_open(self->stream, &self->why_not_nvjpeg);
    *encoder = self;
    return true;
}

// A kernel that read the wrong kind of memory would cost the program its GPU.
static bool is_on_its_device(const ferry_served_picture *picture, ferry_message *problem) {
    struct cudaPointerAttributes memory;
    if (!CHECK(cudaPointerGetAttributes, &memory, picture->rgba))
        return false;
    if (memory.type == cudaMemoryTypeUnregistered)
        return FERRY_PROBLEM(problem, "the picture is said to be on a GPU, but is in host memory");
    if (memory.type == cudaMemoryTypeDevice && memory.device != picture->device)
        return FERRY_PROBLEM(problem, "the picture is said to be on GPU %d, but is on GPU %d",
                             picture->device, memory.device);
    return true;
}

static bool release(buffer *self, bool on_host, ferry_message *problem) {
    void *memory = self->memory;
    *self = (buffer){0};
    return !memory || (on_host ? CHECK(cudaFreeHost, memory) : CHECK(cudaFree, memory));
}

static bool make_room(buffer *self, bool on_host, size_t bytes, ferry_message *problem) {
    if (bytes <= self->capacity)
        return true;
    if (!release(self, on_host, problem) || !(on_host ? CHECK(cudaMallocHost, &self->memory, bytes)
                                                      : CHECK(cudaMalloc, &self->memory, bytes)))
        return false;
    self->capacity = bytes;
    return true;
}

static bool shrink(ferry_gpu_encoder *self, ferry_shrink *job, cudaStream_t stream,
                   ferry_message *problem) {
    if (!make_room(&self->rgb, false, job->rgb_pitch * (size_t)job->rgb_height, problem))
        return false;
    job->rgb = self->rgb.memory;
    return succeeded((cudaError_t)ferry_shrink_launch(*job, stream), "the shrinking kernel",
                     problem) &&
           sleep_until_done(self, stream, problem);
}

static bool copy_to_host(ferry_gpu_encoder *self, const ferry_shrink *job, ferry_message *problem) {
    const size_t bytes = job->rgb_pitch * (size_t)job->rgb_height;
    return make_room(&self->copy, true, bytes, problem) &&
           CHECK(cudaMemcpyAsync, self->copy.memory, job->rgb, bytes, cudaMemcpyDeviceToHost,
                 self->stream) &&
           sleep_until_done(self, self->stream, problem);
}

// If nvJPEG fails, it gives way to the CPU for good, and `*jpeg` stays NULL.
static bool try_nvjpeg(ferry_gpu_encoder *self, const ferry_shrink *job, ferry_quality quality,
                       ferry_jpeg **jpeg, ferry_message *problem) {
    const bool queued = ferry_nvjpeg_queue(self->nvjpeg, job, quality, &self->why_not_nvjpeg);
    if (!sleep_until_done(self, self->stream, problem))
        return false;
    *jpeg = queued ? ferry_nvjpeg_fetch(self->nvjpeg, &self->why_not_nvjpeg) : NULL;
    if (!sleep_until_done(self, self->stream, problem)) {
        ferry_jpeg_drop(*jpeg);
        *jpeg = NULL;
        return false;
    }
    if (!*jpeg) {
        ferry_nvjpeg_close(self->nvjpeg);
        self->nvjpeg = NULL;
    }
    return true;
}

static bool encode(ferry_gpu_encoder *self, const ferry_served_picture *picture,
                   ferry_quality quality, ferry_gpu_result *result, ferry_message *problem) {
    const ferry_extent size = ferry_quality_size(quality, picture->size);
    ferry_shrink job = ferry_shrink_plan(picture, size.width, size.height);
    // A sliver is no work for the CPU, and is not worth the risk of nvJPEG refusing it.
    const bool sliver = size.width < 16 || size.height < 16;
    if (!shrink(self, &job, picture->stream, problem) ||
        (self->nvjpeg && !sliver && !try_nvjpeg(self, &job, quality, &result->jpeg, problem)) ||
        (!result->jpeg && !copy_to_host(self, &job, problem)))
        return false;
    result->rgb = self->copy.memory;
    result->pitch = job.rgb_pitch;
    result->why_not_nvjpeg = self->why_not_nvjpeg;
    return true;
}

bool ferry_gpu_encode(ferry_gpu_encoder **encoder, const ferry_served_picture *picture,
                      ferry_quality quality, ferry_gpu_result *result, ferry_message *problem) {
    *result = (ferry_gpu_result){0};
    int current = 0;
    if (!CHECK(cudaGetDevice, &current) || !CHECK(cudaSetDevice, picture->device))
        return false;
    const bool encoded = is_on_its_device(picture, problem) &&
                         open_on(encoder, picture->device, problem) &&
                         encode(*encoder, picture, quality, result, problem);
    if ((current == picture->device || CHECK(cudaSetDevice, current)) && encoded)
        return true;
    ferry_jpeg_drop(result->jpeg);
    return false;
}

void ferry_gpu_encoder_close(ferry_gpu_encoder *self) {
    if (!self)
        return;
    // Nobody is left to tell of a failure, and the rest must be freed all the same.
    ferry_message unheard, *problem = &unheard;
    int current = self->device;
    CHECK(cudaGetDevice, &current);
    CHECK(cudaSetDevice, self->device);
    ferry_nvjpeg_close(self->nvjpeg);
    release(&self->rgb, false, problem);
    release(&self->copy, true, problem);
    if (self->done)
        CHECK(cudaEventDestroy, self->done);
    if (self->stream)
        CHECK(cudaStreamDestroy, self->stream);
    CHECK(cudaSetDevice, current);
    free(self);
}
