// Asks EGL for its devices, and the window system who draws.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

#include "base/say.h"
#include "display/display.h"
#include "doctor/probe/probes.h"

// EGL_EXT_device_persistent_id, which older headers lack.
enum {
    DEVICE_UUID = 0x335C
};
typedef EGLBoolean (*query_binary)(EGLDeviceEXT, EGLint, EGLint, void *, EGLint *);

static void describe_device(EGLDeviceEXT device, doctor_egl_device *described) {
    const PFNEGLQUERYDEVICESTRINGEXTPROC string =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const PFNEGLQUERYDEVICEATTRIBEXTPROC attribute =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    const query_binary binary = (query_binary)eglGetProcAddress("eglQueryDeviceBinaryEXT");
    const char *extensions = string ? string(device, EGL_EXTENSIONS) : NULL;

    *described = (doctor_egl_device){.vendor = "mesa", .cuda_ordinal = DOCTOR_UNKNOWN};
    if (!extensions || !strstr(extensions, "EGL_NV_device_cuda"))
        return;
    described->vendor = "nvidia";
    unsigned char uuid[16];
    EGLint size = 0;
    EGLAttrib ordinal = 0;
    if (binary && strstr(extensions, "EGL_EXT_device_persistent_id") &&
        binary(device, DEVICE_UUID, sizeof uuid, uuid, &size) && size == sizeof uuid)
        ferry_format_uuid(described->uuid, uuid);
    else if (attribute && attribute(device, EGL_CUDA_DEVICE_NV, &ordinal))
        described->cuda_ordinal = (int)ordinal;
}

void doctor_ask_egl(doctor_egl_answer *answer) {
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[FERRY_MAX_GPUS];
    EGLint count = 0;
    if (list && list(FERRY_MAX_GPUS, devices, &count))
        for (; answer->count < count; answer->count++)
            describe_device(devices[answer->count], &answer->devices[answer->count]);
    answer->complete = true;
}

const char *doctor_open_window(ferry_display *display) {
    const ferry_display_desc desc = {
        "ferry-doctor", {64, 64}, FERRY_WANT_WINDOW, FERRY_DRAW_DISPLAY};
    if (ferry_display_open(display, &desc))
        return NULL;
    return display->why_no_window.text[0] ? display->why_no_window.text : ferry_last_said();
}

void doctor_ask_display(doctor_display_answer *answer) {
    ferry_display display;
    const char *error = doctor_open_window(&display);
    if (error) {
        FERRY_SET(answer->error, "%s", error);
        return;
    }
    FERRY_SET(answer->gl.vendor, "%s", display.window.vendor);
    FERRY_SET(answer->gl.renderer, "%s", display.window.renderer);
    answer->gl.interop = DOCTOR_UNKNOWN;
    answer->gl.present = true;
    if (doctor_is_nvidia_gl(&answer->gl)) {
        FERRY_SET(answer->gl.uuid, "%s", display.window.uuid);
        answer->gl.interop = doctor_ask_cuda_about_gl(&answer->gpu);
    }
    ferry_display_close(&display);
}
