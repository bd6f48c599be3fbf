// The rest of a staged machine: device nodes that even root may not open,
// NVIDIA's EGL devices, and the CUDA runtime's double.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "doctor/fake/role.h"
#include "double/double.h"
#include "support/shadow.h"

static bool lists(const char *key, const char *text) {
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, role_item(key, NULL)) {
        if (strstr(text, element->valuestring))
            return true;
    }
    return false;
}

SHADOW int access(const char *name, int type) {
    if (!lists("denied_nodes", name))
        return REAL(access)(name, type);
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
    ((PFNEGLQUERYDEVICESEXTPROC)REAL(eglGetProcAddress)("eglQueryDevicesEXT"))(64, real,
                                                                               &real_count);
    *count = gpus;
    for (int i = 0; i < real_count && *count < room && lists("egl_vendors", "mesa"); i++) {
        const char *extensions = ((PFNEGLQUERYDEVICESTRINGEXTPROC)REAL(eglGetProcAddress)(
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

SHADOW double_proc eglGetProcAddress(const char *procname) {
    if (strcmp(procname, "eglQueryDevicesEXT") == 0)
        return (double_proc)list_devices;
    if (strcmp(procname, "eglQueryDeviceStringEXT") == 0)
        return (double_proc)device_string;
    if (strcmp(procname, "eglQueryDeviceAttribEXT") == 0)
        return (double_proc)device_attribute;
    if (strcmp(procname, "eglQueryDeviceBinaryEXT") == 0)
        return (double_proc)device_uuid;
    return REAL(eglGetProcAddress)(procname);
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
        .launch_error = (cudaError_t)role_number(gpu, "fake_launch_error", 0),
        .prohibited = role_compute_mode(gpu) == 2,
        .busy = role_number(gpu, "fake_busy", 0) ||
                (role_compute_mode(gpu) == 3 && role_number(gpu, "processes", 0) > 0),
    };
}

// Leaves the names of the GPUs that the trial could have opened in the file "tried".
static void start_runtime(void) {
    const cJSON *visible[ROLE_MAX_GPUS];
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
}

// The trial's process sets its variables first, so the GPUs are listed only when it starts CUDA.
__attribute__((constructor)) static void await_trial(void) {
    double_reset(&(double_machine){.on_start = start_runtime});
}
