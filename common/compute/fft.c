#include "compute/fft.h"

#include "compute/element.h"

static const compute_fft_library *library_of(const compute_device *device) {
    return FERRY_WITH_CUDA && device->on_gpu ? &compute_fft_cuda : &compute_fft_cpu;
}

compute_fft *compute_fft_plan(compute_device *device, compute_fft_shape shape) {
    device->uses_fft = true;
    // cuFFT takes a work area of its own, which is at most about as large as the complex planes.
    if (device->on_gpu)
        device->bytes +=
            (size_t)(shape.count * shape.height) * (size_t)shape.pitch * sizeof(compute_complex);
    if (device->counting || device->failed)
        return NULL;
    const compute_fft_library *library = library_of(device);
    return compute_own(device, library->create(shape), library->destroy);
}

bool compute_fft_run(const compute_device *device, const compute_fft *plan, void *from, void *to) {
    return library_of(device)->run(plan, from, to, device->stream);
}

int compute_fft_fast_size(const compute_device *device, int least) {
    for (int size = (least + 15) / 16 * 16;; size += 16) {
        int rest = size;
        for (int factor = 2; factor <= library_of(device)->largest_fast_factor; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return size;
    }
}

int compute_half_plane_pitch(int width) {
    return (width / 2 + 16) / 16 * 16;
}
