#include "ferry/cause.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

FERRY_PRINTF(2) static ferry_cause because(const char *fix, const char *why_format, ...) {
    ferry_cause cause = {.fix = fix};
    va_list arguments;
    va_start(arguments, why_format);
    vsnprintf(cause.why, sizeof cause.why, why_format, arguments);
    va_end(arguments);
    return cause;
}

static bool is_tegra(int capability) {
    return capability == 53 || capability == 62 || capability == 72 || capability == 87;
}

// Machine code runs on its own major architecture, at the same or a later minor one. Tegra's and
// the desktop's do not serve each other.
static bool runs_on(int built, int capability) {
    return built == capability || (built / 10 == capability / 10 && built < capability &&
                                   !is_tegra(built) && !is_tegra(capability));
}

static bool has_machine_code(const ferry_build *build, int capability) {
    for (int i = 0; i < build->architecture_count; i++)
        if (runs_on(build->architectures[i], capability))
            return true;
    return false;
}

// PTX compiles for any later architecture, and the build keeps it for its highest one.
static bool has_ptx(const ferry_build *build, int capability) {
    for (int i = 0; i < build->architecture_count; i++)
        if (build->architectures[i] > capability)
            return false;
    return build->architecture_count > 0;
}

ferry_cause ferry_cause_gpu_unusable(const ferry_machine *machine, int ordinal) {
    const ferry_gpu *gpu = &machine->gpus[ordinal];
    const ferry_build *build = &machine->build;
    if (gpu->prohibited)
        return because("ask the administrator to run nvidia-smi -c DEFAULT",
                       "%s is in prohibited compute mode", gpu->name);
    if (has_machine_code(build, gpu->capability))
        return (ferry_cause){.fix = ""};
    if (!has_ptx(build, gpu->capability))
        return because("rebuild with a toolkit and a CMAKE_CUDA_ARCHITECTURES that cover it "
                       "(capabilities 5.0 to 7.0 need CUDA 12)",
                       "this build has no code for %s, of capability %s", gpu->name,
                       ferry_format_capability(gpu->capability).text);
    if (machine->driver_cuda < build->cuda)
        return because(
            "update the driver, or add the GPU to CMAKE_CUDA_ARCHITECTURES",
            "this build has only CUDA %s PTX for %s, which a CUDA %s driver cannot compile",
            ferry_format_cuda(build->cuda).text, gpu->name,
            ferry_format_cuda(machine->driver_cuda).text);
    return (ferry_cause){.fix = ""};
}

ferry_cause ferry_cause_no_gpu(const ferry_machine *machine) {
    switch (machine->cuda) {
    case FERRY_CUDA_NOT_ASKED:
        return because("ask for another route", "CUDA was not started");
    case FERRY_CUDA_NOT_BUILT:
        return because("install the CUDA toolkit and rebuild with -DFERRY_CUDA=ON",
                       "this build has no CUDA support");
    case FERRY_CUDA_NO_DRIVER:
        return because("install NVIDIA's driver, or start the container with --gpus all",
                       "no NVIDIA driver was found");
    case FERRY_CUDA_STUB_DRIVER:
        return because("take the toolkit's stubs folder out of LD_LIBRARY_PATH",
                       "the libcuda that was loaded is the toolkit's stub, not a driver");
    case FERRY_CUDA_OLD_DRIVER:
        return because("update the driver, or rebuild with an older toolkit",
                       "the driver supports CUDA %s, and this build needs CUDA %d",
                       ferry_format_cuda(machine->driver_cuda).text, machine->build.cuda / 1000);
    case FERRY_CUDA_NO_DEVICE:
        if (machine->visible_devices_set)
            return because("set it to a GPU from nvidia-smi -L, or ask the scheduler for one",
                           "CUDA_VISIBLE_DEVICES=%s leaves no GPU visible",
                           machine->visible_devices.text);
        return because("check that nvidia-smi lists one", "the NVIDIA driver sees no GPU");
    case FERRY_CUDA_BROKEN:
        return because(
            "run ferry-doctor, which checks the driver, CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER",
            "CUDA did not start: %s", machine->cuda_error);
    case FERRY_CUDA_READY:
        break;
    }
    return ferry_cause_gpu_unusable(machine, 0);
}

static bool display_is_visible(const ferry_machine *machine) {
    for (int i = 0; i < machine->gpu_count; i++)
        if (strcmp(machine->gpus[i].uuid, machine->display.uuid) == 0)
            return true;
    return false;
}

ferry_cause ferry_cause_no_match(const ferry_machine *machine) {
    static const char draw_on_nvidia[] = "have the NVIDIA GPU draw, with "
                                         "__NV_PRIME_RENDER_OFFLOAD=1 "
                                         "__GLX_VENDOR_LIBRARY_NAME=nvidia";
    const ferry_display *display = &machine->display;
    if (display->gpu != FERRY_NO_GPU)
        return ferry_cause_gpu_unusable(machine, display->gpu);
    if (machine->wsl)
        return because("run on native Linux", "WSL2 has no CUDA/GL interop");
    if (ferry_display_is_software(display))
        return because(draw_on_nvidia, "the display is drawn in software");
    if (!strstr(display->vendor, "NVIDIA"))
        return because(draw_on_nvidia, "the display is not drawn by NVIDIA's driver");
    if (display_is_visible(machine))
        return because("use a local display, with GL and CUDA from the same driver",
                       "CUDA sees the display's GPU but does not recognise this GL context");
    if (machine->visible_devices_set)
        return because("add the display's GPU to CUDA_VISIBLE_DEVICES, if it is yours to use",
                       "CUDA_VISIBLE_DEVICES=%s hides the display's GPU",
                       machine->visible_devices.text);
    return because("draw on a GPU that CUDA lists", "CUDA does not list the display's GPU");
}
