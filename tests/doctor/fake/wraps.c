// The rest of a staged machine, put in by the linker: device nodes that even root may not open,
// NVIDIA's EGL devices, and the CUDA runtime's double.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <errno.h>
#include <ferry.h>
#include <stdio.h>
#include <string.h>

#include "doctor/fake/role.h"
#include "double/double.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
int __real_access(const char *path, int mode);
int __wrap_access(const char *path, int mode);
ferry_proc __real_eglGetProcAddress(const char *name);
ferry_proc __wrap_eglGetProcAddress(const char *name);
ferry_status __real_ferry_open(const ferry_desc *desc, size_t size, ferry **opened);
ferry_status __wrap_ferry_open(const ferry_desc *desc, size_t size, ferry **opened);
int __real_ferry_pattern_launch(void *data, size_t bytes, uint32_t salt, ferry_stream stream);
int __wrap_ferry_pattern_launch(void *data, size_t bytes, uint32_t salt, ferry_stream stream);

static bool lists(const char *key, const char *text) {
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, role_item(key, NULL)) {
        if (strstr(text, element->valuestring))
            return true;
    }
    return false;
}

int __wrap_access(const char *path, int mode) {
    if (!lists("denied_nodes", path))
        return __real_access(path, mode);
    errno = EACCES;
    return -1;
}

// ---- EGL: the GPUs come first, in reverse, so that their numbers are nobody else's --------------

static char handles[ROLE_MAX_GPUS];

static const cJSON *gpu_behind(EGLDeviceEXT device) {
    for (int i = 0; i < ROLE_MAX_GPUS; i++)
        if (device == &handles[i])
            return cJSON_GetArrayItem(role_item("gpus", NULL), i);
    return NULL;
}

static EGLBoolean list_devices(EGLint room, EGLDeviceEXT *devices, EGLint *count) {
    role_misbehave("egl");
    const int gpus =
        lists("egl_vendors", "nvidia") ? cJSON_GetArraySize(role_item("gpus", NULL)) : 0;
    for (int i = 0; i < gpus; i++)
        devices[i] = &handles[gpus - 1 - i];
    EGLDeviceEXT real[64];
    EGLint real_count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)__real_eglGetProcAddress("eglQueryDevicesEXT"))(64, real,
                                                                                &real_count);
    *count = gpus;
    for (int i = 0; i < real_count && *count < room && lists("egl_vendors", "mesa"); i++) {
        const char *extensions = ((PFNEGLQUERYDEVICESTRINGEXTPROC)__real_eglGetProcAddress(
            "eglQueryDeviceStringEXT"))(real[i], EGL_EXTENSIONS);
        if (extensions && strstr(extensions, "EGL_MESA_device_software"))
            devices[(*count)++] = real[i];
    }
    return EGL_TRUE;
}

static const char *device_string(EGLDeviceEXT device, EGLint name) {
    (void)name;
    return gpu_behind(device) ? "EGL_NV_device_cuda EGL_EXT_device_persistent_id"
                              : "EGL_MESA_device_software";
}

// NOLINTNEXTLINE(readability-non-const-parameter): EGL's signature
static EGLBoolean device_attribute(EGLDeviceEXT device, EGLint name, EGLAttrib *value) {
    (void)device, (void)name, (void)value;
    return EGL_FALSE;
}

static EGLBoolean device_uuid(EGLDeviceEXT device, EGLint name, EGLint room, void *uuid,
                              EGLint *size) {
    role_uuid_bytes(role_text(gpu_behind(device), "uuid"), uuid);
    *size = room;
    return name == 0x335C;
}

ferry_proc __wrap_eglGetProcAddress(const char *name) {
    if (strcmp(name, "eglQueryDevicesEXT") == 0)
        return (ferry_proc)list_devices;
    if (strcmp(name, "eglQueryDeviceStringEXT") == 0)
        return (ferry_proc)device_string;
    if (strcmp(name, "eglQueryDeviceAttribEXT") == 0)
        return (ferry_proc)device_attribute;
    if (strcmp(name, "eglQueryDeviceBinaryEXT") == 0)
        return (ferry_proc)device_uuid;
    return __real_eglGetProcAddress(name);
}

// ---- The runtime --------------------------------------------------------------------------------

static double_gpu as_double(const cJSON *gpu) {
    int major = 0, minor = 0;
    role_dotted(role_text(gpu, "capability"), &major, &minor);
    return (double_gpu){
        .name = role_text(gpu, "name"),
        .sms = role_number(gpu, "sms", 0),
        .capability = 10 * major + minor,
        .draws = strcmp(role_text(gpu, "uuid"), role_text(role_item("gl", NULL), "uuid")) == 0,
        .prohibited = role_compute_mode(gpu) == 2,
        .busy = role_number(gpu, "fake_busy", 0) ||
                (role_compute_mode(gpu) == 3 && role_number(gpu, "processes", 0) > 0),
    };
}

static const cJSON *visible[ROLE_MAX_GPUS];

int __wrap_ferry_pattern_launch(void *data, size_t bytes, uint32_t salt, ferry_stream stream) {
    const int error = role_number(visible[double_current_device()], "fake_launch_error", 0);
    return error ? error : __real_ferry_pattern_launch(data, bytes, salt, stream);
}

// Leaves the names of the GPUs that the trial could have opened in the file "tried".
ferry_status __wrap_ferry_open(const ferry_desc *desc, size_t size, ferry **opened) {
    role_misbehave("route");
    int count = 0, major = 0, minor = 0;
    role_dotted(role_text(role_item("driver", NULL), "cuda"), &major, &minor);
    double_machine machine = {
        .start_error = (cudaError_t)role_start(visible, &count),
        .driver_version = 1000 * major + 10 * minor,
        .refuses_gl_buffers = role_item("fake", "refuses_interop") != NULL,
    };
    if (major < CUDART_VERSION / 1000)
        machine.start_error = cudaErrorInsufficientDriver;
    FILE *tried = fopen("tried", "w");
    for (int i = 0; i < count && tried; i++) {
        machine.gpus[i] = as_double(visible[i]);
        fprintf(tried, "%s\n", machine.gpus[i].name);
    }
    if (tried)
        fclose(tried);
    double_reset(&machine);
    return __real_ferry_open(desc, size, opened);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
