// Why the GPU that computes is not the one that draws, and what it costs where it is.
#include <string.h>

#include "doctor/findings/findings.h"

enum {
    FAR_STRONGER = 3 // times
};

// What only slows Ferry down is no warning where Ferry has no GPU to compute on.
static doctor_severity slowing(const doctor_diagnosis *diagnosis) {
    return diagnosis->route.ordinal != FERRY_NO_GPU ? DOCTOR_WARNING : DOCTOR_INFO;
}

// ---- NVIDIA's GL out of reach -------------------------------------------------------------------

static bool container_lacks_graphics(const doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    const char *capabilities = doctor_env(diagnosis, "NVIDIA_DRIVER_CAPABILITIES");
    if (machine->os.container != DOCTOR_YES || doctor_has_egl_vendor(machine, "nvidia"))
        return false;
    if (!capabilities)
        return machine->egl_vendor_count != DOCTOR_UNKNOWN;
    return !strstr(capabilities, "graphics") && !strstr(capabilities, "all");
}

static void find_no_egl(doctor_diagnosis *diagnosis) {
    const char *limit = "__EGL_VENDOR_LIBRARY_FILENAMES";
    if (!doctor_env(diagnosis, limit))
        limit = "__EGL_VENDOR_LIBRARY_DIRS";
    const char *only = doctor_env(diagnosis, limit);
    doctor_finding *finding =
        doctor_find(diagnosis, "egl-vendor-missing", slowing(diagnosis),
                    "EGL lists no NVIDIA device, so drawing without a window falls to Mesa");
    if (only)
        FERRY_APPEND(finding->message, ": %s limits it to %s", limit, only);
    FERRY_APPEND(finding->message, ".");
    if (only)
        doctor_advise(finding, "Let EGL find every vendor:",
                      "unset __EGL_VENDOR_LIBRARY_FILENAMES __EGL_VENDOR_LIBRARY_DIRS");
    else
        doctor_advise(finding,
                      "Install the driver's GL libraries. If libEGL_nvidia.so.0 is there already, "
                      "only the file that announces it is missing:",
                      "echo '{\"file_format_version\":\"1.0.0\",\"ICD\":{\"library_path\":"
                      "\"libEGL_nvidia.so.0\"}}' | sudo tee "
                      "/usr/share/glvnd/egl_vendor.d/10_nvidia.json");
}

// Returns whether something stands in the way that no choice of renderer can get round.
static bool check_reach(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    const doctor_listing *listing = &diagnosis->listing;
    const bool nvidia_draws = doctor_is_nvidia_gl(&machine->gl);
    if (machine->gpu_count == 0)
        return false;
    if (machine->os.kind == DOCTOR_WSL2) {
        doctor_advise(doctor_find(diagnosis, "wsl-no-interop", slowing(diagnosis),
                                  "WSL2 has no CUDA/GL interop: programs that rely on it fail with "
                                  "error 304 or 999."),
                      "Copy frames through host memory, as Ferry does by itself:",
                      "ferry-ocean --route staged");
    } else if (listing->count > 0 && listing->visible[0].instance) {
        doctor_advise(
            doctor_find(diagnosis, "mig-no-graphics",
                        machine->gl.present ? slowing(diagnosis) : DOCTOR_INFO,
                        "A MIG instance computes but cannot draw, so every frame is "
                        "copied to another renderer."),
            "Ask for a whole GPU, or simulate without drawing:", "ferry-ocean --draw none");
    } else if (!nvidia_draws && container_lacks_graphics(diagnosis)) {
        doctor_offer_container(doctor_find(diagnosis, "container-no-graphics", slowing(diagnosis),
                                           "The container has CUDA but not NVIDIA's GL, since "
                                           "NVIDIA_DRIVER_CAPABILITIES does not include graphics."),
                               "Start it with all of the driver's libraries:");
    } else {
        if (listing->driver_init == FERRY_INIT_OK && machine->egl_vendor_count != DOCTOR_UNKNOWN &&
            !doctor_has_egl_vendor(machine, "nvidia"))
            find_no_egl(diagnosis);
        return false;
    }
    return true;
}

// ---- Who draws ----------------------------------------------------------------------------------

static void find_no_display(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    if (doctor_probe_failed(machine, DOCTOR_PROBE_DISPLAY))
        return;
    if (machine->os.session == DOCTOR_UNKNOWN || machine->os.session == DOCTOR_SESSION_NONE) {
        doctor_find(diagnosis, "display-none", DOCTOR_INFO,
                    "There is no display, so the demos run without a window and save a picture.");
        return;
    }
    doctor_finding *finding = doctor_find(diagnosis, "display-none", slowing(diagnosis),
                                          "A display is set, but it gives no OpenGL 3.3 window");
    if (machine->gl_error[0])
        FERRY_APPEND(finding->message, " (%s)", machine->gl_error);
    FERRY_APPEND(finding->message, ".");
    doctor_advise(finding, "DISPLAY may be stale, or forwarded by ssh -X. Draw without a window:",
                  "ferry-ocean --headless --screenshot ocean.png");
}

static void offer_nvidia_drawing(const doctor_diagnosis *diagnosis, doctor_finding *finding) {
    const char *vendor = doctor_env(diagnosis, "__GLX_VENDOR_LIBRARY_NAME");
    if (vendor && strcmp(vendor, "nvidia") == 0 &&
        doctor_env(diagnosis, "__NV_PRIME_RENDER_OFFLOAD"))
        doctor_advise(finding, "The PRIME variables are set, to no effect. Look for NVIDIA-G0 in:",
                      "xrandr --listproviders");
    else
        doctor_advise(finding, "Ferry copies each frame across. To have the NVIDIA GPU draw:",
                      "export __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia");
}

static void find_other_renderer(doctor_diagnosis *diagnosis, bool out_of_reach) {
    const doctor_machine *machine = diagnosis->machine;
    const bool software = ferry_renderer_is_software(machine->gl.renderer);
    if (!software && (machine->gpu_count == 0 || machine->os.kind == DOCTOR_WSL2))
        return;
    doctor_finding *finding =
        doctor_find(diagnosis, software ? "display-software" : "display-other-vendor",
                    out_of_reach ? DOCTOR_INFO : slowing(diagnosis), "The display is drawn %s, %s.",
                    software ? "by the CPU" : "by another vendor's driver", machine->gl.renderer);
    if (diagnosis->listing.count == 0)
        return;
    FERRY_APPEND(finding->message, " Programs that rely on CUDA/GL interop fail there with error "
                                   "999, \"unknown error\".");
    if (!out_of_reach)
        offer_nvidia_drawing(diagnosis, finding);
}

static void find_hidden_display(doctor_diagnosis *diagnosis, const doctor_gpu *gpu) {
    const doctor_listing *listing = &diagnosis->listing;
    doctor_selection with_it = {0};
    for (int ordinal = 0; ordinal < listing->count; ordinal++)
        doctor_select(listing, &with_it, listing->visible[ordinal]);
    const int without_it = with_it.count;
    doctor_select(listing, &with_it, (doctor_device){gpu});
    const bool would_help =
        !gpu || !ferry_build_lacks(&diagnosis->route.seen.build, diagnosis->route.seen.driver_cuda,
                                   gpu->capability);
    const bool can_be_added = with_it.count > without_it && would_help && !diagnosis->scheduler;

    doctor_finding *finding = doctor_find(
        diagnosis, "display-hidden", would_help ? slowing(diagnosis) : DOCTOR_INFO,
        "The display is drawn by %s, which %s. Ferry copies each frame across; other interop "
        "programs may fail.",
        gpu ? doctor_gpu_label(diagnosis->machine, gpu).text : diagnosis->machine->gl.renderer,
        with_it.count > without_it ? DOCTOR_VISIBLE " hides" : "CUDA does not list");
    if (!would_help)
        FERRY_APPEND(finding->message, " This build could not compute on it anyway.");
    else if (can_be_added)
        doctor_offer_selection(diagnosis, finding, "If it is yours to use, add it:", &with_it);
    else
        doctor_advise(finding, "To draw on the GPU that computes, leave the window out:",
                      "ferry-ocean --headless --screenshot ocean.png");
}

static long long strength(const ferry_gpu *gpu) {
    return (long long)gpu->sms * gpu->clock_mhz;
}

static void check_strength(doctor_diagnosis *diagnosis) {
    const ferry_machine *seen = &diagnosis->route.seen;
    const int chosen = diagnosis->route.ordinal;
    int strongest = chosen;
    for (int ordinal = 0; ordinal < seen->gpu_count; ordinal++)
        if (doctor_can_compute_on(diagnosis, ordinal) &&
            strength(&seen->gpus[ordinal]) > strength(&seen->gpus[strongest]))
            strongest = ordinal;
    const doctor_gpu *weak = diagnosis->listing.visible[chosen].gpu;
    const long long times = strength(&seen->gpus[strongest]) / strength(&seen->gpus[chosen]);
    if (times < FAR_STRONGER || weak->sms <= 0 || weak->clock_mhz <= 0)
        return;
    doctor_advise(
        doctor_find(diagnosis, "display-slower", DOCTOR_WARNING,
                    "Ferry computes on %s because it draws, but %s has %lld times its SMs "
                    "x clock.",
                    weak->name, seen->gpus[strongest].name, times),
        "Compute on the stronger one, and copy the frames across:", "export FERRY_DEVICE=fastest");
}

static void check_watchdog(doctor_diagnosis *diagnosis) {
    const doctor_listing *listing = &diagnosis->listing;
    const doctor_gpu *watched = NULL;
    for (int ordinal = 0; ordinal < listing->count; ordinal++)
        if (listing->visible[ordinal].gpu->watchdog == DOCTOR_YES &&
            (!watched || ordinal == diagnosis->route.ordinal))
            watched = listing->visible[ordinal].gpu;
    if (watched)
        doctor_advise(doctor_find(diagnosis, "display-watchdog", DOCTOR_INFO,
                                  "%s drives a display, so a kernel that runs there for seconds is "
                                  "killed, with error 702. Ferry's are far shorter.",
                                  doctor_gpu_label(diagnosis->machine, watched).text),
                      "Long kernels need a GPU with no display, or this in the Device section of "
                      "xorg.conf: Option \"Interactive\" \"0\". To see which GPUs have one:",
                      "nvidia-smi --query-gpu=index,name,display_active --format=csv");
}

void doctor_check_display(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    const doctor_route *route = &diagnosis->route;
    const doctor_gpu *drawing = doctor_display_gpu(machine);
    const bool out_of_reach = check_reach(diagnosis);
    if (!machine->gl.present)
        find_no_display(diagnosis);
    else if (!doctor_is_nvidia_gl(&machine->gl))
        find_other_renderer(diagnosis, out_of_reach);
    else if (diagnosis->listing.count > 0 && (drawing || machine->gl.uuid[0]) &&
             !doctor_listing_shows(&diagnosis->listing, drawing))
        find_hidden_display(diagnosis, drawing);
    else if (route->ordinal != FERRY_NO_GPU && route->ordinal == route->seen.display.gpu &&
             route->request.device.kind == FERRY_DEVICE_AUTO)
        check_strength(diagnosis);
    else if (machine->gl.interop == DOCTOR_NO && doctor_listing_shows(&diagnosis->listing, drawing))
        doctor_advise(
            doctor_find(diagnosis, "route-failed", slowing(diagnosis),
                        "CUDA sees the display's GPU but does not recognise its GL context, so "
                        "each frame is copied across."),
            "Use a local display, with GL and CUDA from the same driver. To see GL's version:",
            "glxinfo -B");
    check_watchdog(diagnosis);
}
