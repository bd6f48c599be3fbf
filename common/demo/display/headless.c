#include "demo/display/headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

#include "demo/display/gl.h"
#include "demo/say.h"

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
        DEMO_GL_MINOR,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_DEBUG,
        demo_gl_wants_debug(),
        EGL_NONE,
    };
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

static bool open_device(demo_headless *headless, EGLDeviceEXT device) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    headless->display = display;
    if (eglBindAPI(EGL_OPENGL_API)) {
        headless->context = create_context(display, DEMO_GL_BEST_MAJOR);
        if (!headless->context)
            headless->context = create_context(display, DEMO_GL_LEAST_MAJOR);
    }
    if (headless->context &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context))
        return true;
    demo_headless_close(headless);
    return false;
}

static bool open_best(demo_headless *headless, int cuda_device, device_kind worst) {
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

    for (device_kind wanted = THE_CUDA_DEVICE; wanted <= worst; wanted++) {
        for (EGLint i = 0; i < count; i++) {
            if (classify(&query, devices[i], cuda_device) == wanted &&
                open_device(headless, devices[i])) {
                headless->on_cuda_device = wanted == THE_CUDA_DEVICE;
                return true;
            }
        }
    }
    return false;
}

bool demo_headless_open(demo_headless *headless, int cuda_device) {
    return open_best(headless, cuda_device, SOFTWARE) ||
           DEMO_FAIL("EGL has no device to draw OpenGL 3.3 on. Install libegl-mesa0 and "
                     "libgl1-mesa-dri, or simulate without a picture: --draw none");
}

bool demo_headless_open_on_gpu(demo_headless *headless, int cuda_device) {
    return open_best(headless, cuda_device, THE_CUDA_DEVICE);
}

bool demo_headless_take_context(const demo_headless *headless) {
    return eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context) ||
           DEMO_FAIL("EGL's context cannot be made current: error 0x%04x", (unsigned)eglGetError());
}

void demo_headless_release_context(const demo_headless *headless) {
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void demo_headless_close(demo_headless *headless) {
    if (!headless->display)
        return;
    demo_headless_release_context(headless);
    if (headless->context)
        eglDestroyContext(headless->display, headless->context);
    eglTerminate(headless->display);
    eglReleaseThread();
    *headless = (demo_headless){0};
}

ferry_proc demo_headless_get_proc_address(const char *name) {
    return eglGetProcAddress(name);
}
