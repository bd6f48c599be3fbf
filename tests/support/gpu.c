#include "support/gpu.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <sys/wait.h>
#if FERRY_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

static _Noreturn void end(int status, const char *why) {
    printf("%s: %s\n", status == TEST_SKIPPED ? "Skipped" : "Failed", why);
    exit(status);
}

int gpu_or_skip(void) {
    int count = 0;
#if FERRY_WITH_CUDA
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess)
        end(TEST_SKIPPED, cudaGetErrorString(error));
#endif
    if (count == 0)
        end(TEST_SKIPPED, "CUDA sees no GPU");
    ferry *link = NULL;
    if (ferry_open(&(ferry_desc){0}, &link) != FERRY_OK)
        end(EXIT_FAILURE, ferry_last_error());
    const int device = ferry_get_info(link)->device;
    ferry_close(link);
    return device;
}

static bool is_device(EGLDeviceEXT device, int cuda_device) {
    const PFNEGLQUERYDEVICESTRINGEXTPROC string =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const PFNEGLQUERYDEVICEATTRIBEXTPROC attribute =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    const char *extensions = string(device, EGL_EXTENSIONS);
    if (!extensions || !strstr(extensions, "EGL_NV_device_cuda"))
        return cuda_device < 0;
    EGLAttrib ordinal = -1;
    return attribute(device, EGL_CUDA_DEVICE_NV, &ordinal) && ordinal == cuda_device;
}

// A device that cannot draw, such as one under MIG, may be listed all the same.
static bool starts(EGLDeviceEXT device) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    return eglInitialize(display, NULL, NULL) && eglTerminate(display);
}

void egl_device_or_skip(int cuda_device) {
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[64];
    EGLint count = 0;
    if (list && list(COUNT(devices), devices, &count))
        for (EGLint i = 0; i < count; i++)
            if (is_device(devices[i], cuda_device) && starts(devices[i]))
                return;
    end(TEST_SKIPPED,
        cuda_device < 0 ? "EGL has no device of Mesa's" : "EGL does not have the GPU");
}

// In a process of its own, since GLX chooses its vendor once.
void nvidia_window_or_skip(void) {
    const int result = system(ON_NVIDIA "window_vendor NVIDIA"); // NOLINT(cert-env33-c)
    if (WIFEXITED(result) && WEXITSTATUS(result) == TEST_SKIPPED)
        end(TEST_SKIPPED, "NVIDIA's GL draws no window here");
    if (result != 0)
        end(EXIT_FAILURE, "window_vendor did not answer");
}
