// Preloaded, it brings about what MISHAP names:
//
//     minimise    the window is minimised at the tenth swap
//     close       its close button is pressed then
//     stuck       that swap makes the file "../stuck" and never returns, as a driver's may not
//     late        the window is not shown until that file, which it makes, has been removed
#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void glfwSetWindowShouldClose(void *window, int value);
void glfwSwapBuffers(void *window);
void glfwShowWindow(void *window);

static bool mishap_is(const char *name) {
    const char *mishap = getenv("MISHAP");
    return mishap && strcmp(mishap, name) == 0;
}

static void call_glfw(const char *name, void *window) {
    void (*real)(void *) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, name);
    real(window);
}

static void stick(void) {
    close(creat("../stuck", 0600));
    while (access("../stuck", F_OK) == 0)
        usleep(10000);
}

void glfwSwapBuffers(void *window) {
    static int swaps;
    if (++swaps == 10 && mishap_is("stuck"))
        stick();
    if (swaps == 10 && mishap_is("minimise"))
        call_glfw("glfwIconifyWindow", window);
    if (swaps == 10 && mishap_is("close"))
        glfwSetWindowShouldClose(window, true);
    call_glfw("glfwSwapBuffers", window);
}

void glfwShowWindow(void *window) {
    if (mishap_is("late"))
        stick();
    call_glfw("glfwShowWindow", window);
}
