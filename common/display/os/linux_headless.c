#include "display/headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

enum {
    MAX_DEVICES = 64
};

// In order of preference.
typedef enum device_kind {
    THE_CUDA_DEVICE,
    OTHER_VENDOR,
    SOFTWARE,
    UNWANTED,
} device_kind;

typedef struct device_functions {
    PFNEGLQUERYDEVICESEXTPROC list;
    PFNEGLQUERYDEVICESTRINGEXTPROC string;
    PFNEGLQUERYDEVICEATTRIBEXTPROC attribute;
} device_functions;

// NVIDIA's GL would rewrite libglvnd's stubs to jump straight to itself. While its context was
// current, no other thread could then use Mesa, or EGL beside GLX.
void ferry_headless_allow_mixing(void) {
    setenv("__GLVND_DISALLOW_PATCHING", "1", false);
}

// The last context was made, and could not be made current. That is how the rewriting shows.
static _Thread_local bool was_barred;

// EGL numbers its devices in its own order, so a device is asked for its CUDA ordinal. One that
// CUDA_VISIBLE_DEVICES hides is still listed, but has no answer.
static device_kind classify(const device_functions *query, EGLDeviceEXT device, int cuda_device) {
    const char *extensions = query->string(device, EGL_EXTENSIONS);
    if (!extensions)
        return UNWANTED;
    if (!strstr(extensions, "EGL_NV_device_cuda"))
        return strstr(extensions, "EGL_MESA_device_software") ? SOFTWARE : OTHER_VENDOR;
    EGLAttrib ordinal = -1;
    const bool matches = cuda_device >= 0 &&
                         query->attribute(device, EGL_CUDA_DEVICE_NV, &ordinal) &&
                         ordinal == cuda_device;
    return matches ? THE_CUDA_DEVICE : UNWANTED;
}

// The canvas is a framebuffer object, so the context needs no surface, and so no config.
static EGLContext create_context(EGLDisplay display, EGLint major) {
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        major,
        EGL_CONTEXT_MINOR_VERSION,
        DISPLAY_GL_MINOR,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_DEBUG,
        ferry_context_wants_debug(),
        EGL_NONE,
    };
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

// EGL gives every caller the same display for a device, and terminating it ends all its contexts.
static struct {
    pthread_mutex_t lock;
    struct ferry_headless *first;
} in_use = {PTHREAD_MUTEX_INITIALIZER};

static bool share_display(struct ferry_headless *headless, EGLDisplay display) {
    pthread_mutex_lock(&in_use.lock);
    // The program may have a context of its own there.
    bool is_borrowed = eglQueryString(display, EGL_VENDOR) != NULL;
    for (const struct ferry_headless *other = in_use.first; other; other = other->next)
        if (other->display == display)
            is_borrowed = other->is_borrowed;
    if (eglInitialize(display, NULL, NULL)) {
        *headless = (struct ferry_headless){display, NULL, is_borrowed, in_use.first};
        in_use.first = headless;
    }
    pthread_mutex_unlock(&in_use.lock);
    return headless->display != NULL;
}

static void leave_display(const struct ferry_headless *headless) {
    pthread_mutex_lock(&in_use.lock);
    bool is_shared = false;
    for (struct ferry_headless **link = &in_use.first; *link;) {
        if (*link == headless) {
            *link = headless->next;
        } else {
            is_shared |= (*link)->display == headless->display;
            link = &(*link)->next;
        }
    }
    if (!is_shared && !headless->is_borrowed)
        eglTerminate(headless->display);
    pthread_mutex_unlock(&in_use.lock);
}

static bool open_device(struct ferry_headless *headless, EGLDeviceEXT device) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (display == EGL_NO_DISPLAY || !share_display(headless, display))
        return false;
    if (eglBindAPI(EGL_OPENGL_API)) {
        headless->context = create_context(display, DISPLAY_GL_BEST_MAJOR);
        if (!headless->context)
            headless->context = create_context(display, DISPLAY_GL_LEAST_MAJOR);
    }
    if (headless->context &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context))
        return true;
    was_barred |= headless->context != NULL;
    ferry_headless_close(headless);
    return false;
}

bool ferry_headless_open(struct ferry_headless *headless, int cuda_device) {
    *headless = (struct ferry_headless){0};
    was_barred = false;
    const device_functions query = {
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"),
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT"),
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT"),
    };
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query.list || !query.string || !query.attribute ||
        !query.list(MAX_DEVICES, devices, &count))
        count = 0;

    const device_kind worst = cuda_device >= 0 ? THE_CUDA_DEVICE : SOFTWARE;
    for (device_kind wanted = THE_CUDA_DEVICE; wanted <= worst; wanted++)
        for (EGLint i = 0; i < count; i++)
            if (classify(&query, devices[i], cuda_device) == wanted &&
                open_device(headless, devices[i]))
                return true;
    return false;
}

bool ferry_headless_take_context(const struct ferry_headless *headless) {
    return eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context) ||
           DISPLAY_FAIL(FERRY_ERROR_GL, "EGL's context cannot be made current: error 0x%04x",
                        (unsigned)eglGetError());
}

void ferry_headless_release_context(const struct ferry_headless *headless) {
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void ferry_headless_close(struct ferry_headless *headless) {
    if (!headless->display)
        return;
    ferry_headless_release_context(headless);
    if (headless->context)
        eglDestroyContext(headless->display, headless->context);
    leave_display(headless);
    eglReleaseThread();
    *headless = (struct ferry_headless){0};
}

ferry_proc ferry_headless_get_proc_address(const char *name) {
    return eglGetProcAddress(name);
}

static const char barred_advice[] =
    "EGL's context cannot be made current. If another thread uses NVIDIA's GL, start the program "
    "with __GLVND_DISALLOW_PATCHING=1";

const char *ferry_headless_why_none(void) {
    return was_barred ? barred_advice
                      : "EGL has no device to draw OpenGL 3.3 on. Install libegl-mesa0 and "
                        "libgl1-mesa-dri";
}

ferry_message ferry_headless_why_not_on(int cuda_device, const char *consequence) {
    const char *advice = "That takes the driver's EGL library, no MIG, and in a container "
                         "NVIDIA_DRIVER_CAPABILITIES=all";
    if (was_barred)
        advice = barred_advice;
    else if (ferry_is_wsl())
        advice = "WSL2 has none of NVIDIA's GL, but GALLIUM_DRIVER=d3d12 has Mesa draw on a GPU";
    return ferry_sprintf("EGL cannot draw on CUDA device %d%s. %s", cuda_device, consequence,
                         advice);
}
