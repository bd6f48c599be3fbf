// On Windows a context needs a window, though one that is never shown will do. It is not GLFW's,
// since any thread may open a headless display. Windows, and not the program, chooses its GPU.
#include "display/headless.h"

#include <GL/wglew.h>

// On Windows, threads never constrain each other's contexts.
void ferry_headless_allow_mixing(void) {}

const char *ferry_headless_why_none(void) {
    return "Windows has no OpenGL 3.3 here. Install the GPU's driver, and start the program on a "
           "desktop";
}

ferry_message ferry_headless_why_not_on(int cuda_device, const char *consequence) {
    return ferry_sprintf("Ferry cannot ask Windows to draw on CUDA device %d%s. Choose the GPU "
                         "that draws in Settings > System > Display > Graphics",
                         cuda_device, consequence);
}

// The function that makes a modern context can be found only in an old one.
static HGLRC create_context(HDC surface) {
    HGLRC old = wglCreateContext(surface), context = NULL;
    if (!old)
        return NULL;
    PFNWGLCREATECONTEXTATTRIBSARBPROC create = NULL;
    if (wglMakeCurrent(surface, old))
        create = (PFNWGLCREATECONTEXTATTRIBSARBPROC)ferry_headless_get_proc_address(
            "wglCreateContextAttribsARB");
    for (int major = DISPLAY_GL_BEST_MAJOR; create && !context && major >= DISPLAY_GL_LEAST_MAJOR;
         major--) {
        const int attributes[][2] = {
            {WGL_CONTEXT_MAJOR_VERSION_ARB, major},
            {WGL_CONTEXT_MINOR_VERSION_ARB, DISPLAY_GL_MINOR},
            {WGL_CONTEXT_PROFILE_MASK_ARB, WGL_CONTEXT_CORE_PROFILE_BIT_ARB},
            {WGL_CONTEXT_FLAGS_ARB, ferry_context_wants_debug() ? WGL_CONTEXT_DEBUG_BIT_ARB : 0},
            {0},
        };
        context = create(surface, NULL, attributes[0]);
    }
    wglMakeCurrent(NULL, NULL);
    wglDeleteContext(old);
    return context;
}

bool ferry_headless_open(struct ferry_headless *headless, int cuda_device) {
    *headless = (struct ferry_headless){0};
    if (cuda_device >= 0)
        return false;
    static const PIXELFORMATDESCRIPTOR format = {
        sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, PFD_TYPE_RGBA, 24};
    HWND window = CreateWindowW(L"STATIC", L"", 0, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
    if (!window)
        return false;
    HDC surface = headless->display = GetDC(window);
    if (SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format))
        headless->context = create_context(surface);
    if (headless->context && wglMakeCurrent(surface, headless->context))
        return true;
    ferry_headless_close(headless);
    return false;
}

bool ferry_headless_take_context(const struct ferry_headless *headless) {
    return wglMakeCurrent(headless->display, headless->context) ||
           DISPLAY_FAIL(FERRY_ERROR_GL, "WGL's context cannot be made current: error %lu",
                        GetLastError());
}

void ferry_headless_release_context(const struct ferry_headless *headless) {
    wglMakeCurrent(headless->display, NULL);
}

void ferry_headless_close(struct ferry_headless *headless) {
    if (!headless->display)
        return;
    ferry_headless_release_context(headless);
    if (headless->context)
        wglDeleteContext(headless->context);
    HWND window = WindowFromDC(headless->display);
    ReleaseDC(window, headless->display);
    DestroyWindow(window);
    *headless = (struct ferry_headless){0};
}

// The driver has the functions that came after GL 1.1, and Windows itself has the rest.
ferry_proc ferry_headless_get_proc_address(const char *name) {
    const PROC newer = wglGetProcAddress(name);
    return (ferry_proc)(newer ? newer : GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name));
}
