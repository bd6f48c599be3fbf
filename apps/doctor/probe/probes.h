// The questions put to the drivers. Each may crash or hang, so each runs in a process of its own,
// and writes its answer as it goes: what it had learnt before a hang is not lost.
#pragma once

#include "doctor/machine/machine.h"

#define DOCTOR_MIB(bytes) ((int)(((bytes) + (1U << 19U)) >> 20U))

// CUDA and NVML number the compute modes alike.
static inline int doctor_compute_mode(int code) {
    if (code == 0)
        return DOCTOR_MODE_DEFAULT;
    return code == 2 ? DOCTOR_MODE_PROHIBITED : DOCTOR_MODE_EXCLUSIVE;
}

typedef struct doctor_cuda_answer {
    bool loaded;
    doctor_loaded library;
    char load_error[FERRY_MESSAGE_SIZE];
    int version; // 0 where it does not say
    bool complete;
    int init;
    int count;
    doctor_gpu gpus[FERRY_MAX_GPUS]; // by ordinal; a MIG instance is its GPU's only one here
} doctor_cuda_answer;

// What libcuda lists under this process's variables. It creates no context.
void doctor_ask_cuda(doctor_cuda_answer *answer);

// Whether cuGLGetDevices names a GPU for the current GL context, and which.
int doctor_ask_cuda_about_gl(doctor_gpu *gpu);

typedef struct doctor_nvml_answer {
    doctor_loaded library;
    char driver_version[FERRY_ID_SIZE];
    int count;
    doctor_gpu gpus[FERRY_MAX_GPUS];
} doctor_nvml_answer;

// What nvidia-smi would list. NVML takes no notice of CUDA's variables.
void doctor_ask_nvml(doctor_nvml_answer *answer);

typedef struct doctor_egl_device {
    const char *vendor;
    char uuid[FERRY_ID_SIZE];
    int cuda_ordinal;
} doctor_egl_device;

typedef struct doctor_egl_answer {
    bool complete;
    int count;
    doctor_egl_device devices[FERRY_MAX_GPUS];
} doctor_egl_answer;

// Lists EGL's devices, and opens none of them.
void doctor_ask_egl(doctor_egl_answer *answer);

typedef struct doctor_display_answer {
    doctor_gl gl;
    doctor_gpu gpu; // what cuGLGetDevices names
    char error[FERRY_MESSAGE_SIZE];
} doctor_display_answer;

struct ferry_display;

// Returns why there is no window, or NULL.
const char *doctor_open_window(struct ferry_display *display);

// Who draws a window, which is never shown.
void doctor_ask_display(doctor_display_answer *answer);

typedef struct doctor_trial {
    const char *device; // --device, or NULL
    bool in_window;
    int planned_ordinal; // FERRY_NO_GPU on the cpu route
    int ordinal;         // where it computed
    doctor_proof proof;
} doctor_trial;

// Opens Ferry as a demo would, which sends a test pattern across the route.
void doctor_try_route(doctor_trial *trial);
