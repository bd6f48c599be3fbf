// Why the driver does not start, or does not serve this build.
#include <string.h>
#include <strings.h>

#include "doctor/diagnosis/generations.h"
#include "doctor/findings/findings.h"

static const char kernel_log[] = "sudo dmesg | grep -iE 'NVRM|Xid|nvidia' | tail";

static int lower_branch(int branch, const doctor_generation *generation) {
    const int last = generation ? generation->last_driver : 0;
    return last > 0 && (branch == 0 || last < branch) ? last : branch;
}

// The last branch that serves every card; 0 if any will.
static int branch_needed(const doctor_machine *machine) {
    int branch = 0;
    for (int i = 0; i < machine->card_count; i++)
        branch = lower_branch(branch, doctor_generation_of_card(machine->cards[i].device_id));
    for (int i = 0; i < machine->gpu_count; i++)
        if (machine->gpus[i].capability > 0)
            branch = lower_branch(branch, doctor_generation_of(machine->gpus[i].capability));
    return branch;
}

static void offer_driver(const doctor_machine *machine, doctor_finding *finding) {
    static const struct {
        const char *distribution;
        const char *command;
    } installers[] = {
        {"ubuntu", "sudo ubuntu-drivers install"},
        {"debian", "sudo apt-get install nvidia-driver libcuda1"},
        {"fedora", "sudo dnf install akmod-nvidia xorg-x11-drv-nvidia-cuda"},
        {"arch", "sudo pacman -S nvidia-open"},
    };
    doctor_advise(finding, "Install NVIDIA's current driver, and reboot:",
                  "xdg-open https://www.nvidia.com/drivers");
    if (machine->os.kind == DOCTOR_WSL2) {
        FERRY_SET(finding->advice, "Install NVIDIA's current driver in Windows, and none in WSL2:");
        FERRY_SET(finding->fix, "explorer.exe https://www.nvidia.com/drivers");
    } else if (machine->os.container == DOCTOR_YES) {
        FERRY_SET(finding->advice, "A container uses the host's driver. Update it there:");
    } else if (branch_needed(machine) > 0) {
        FERRY_SET(finding->advice, "Install driver branch %d, the last for this GPU, and reboot:",
                  branch_needed(machine));
    } else {
        for (size_t i = 0; i < FERRY_COUNT(installers); i++)
            if (strcasecmp(machine->os.distribution, installers[i].distribution) == 0)
                FERRY_SET(finding->fix, "%s", installers[i].command);
    }
}

static void find_no_library(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    const bool has_gpus =
        doctor_has_nvidia_gpus(machine) && !doctor_container_wants_no_gpu(machine);
    doctor_finding *finding = doctor_find(diagnosis, "driver-missing",
                                          has_gpus ? doctor_blocking(diagnosis) : DOCTOR_INFO,
                                          "No NVIDIA driver was found (libcuda.so.1), ");
    if (machine->driver_error[0])
        FERRY_SET(finding->message, "The NVIDIA driver's library does not load (%s), ",
                  machine->driver_error);
    FERRY_APPEND(finding->message, "%s",
                 has_gpus ? "though there is an NVIDIA GPU. CUDA programs fail with error 35."
                          : "and no NVIDIA GPU is in reach. Ferry computes on the CPU.");
    if (machine->os.container == DOCTOR_YES)
        doctor_offer_container(finding, "If the host has a GPU, start the container with it:");
    else if (has_gpus || machine->os.kind == DOCTOR_WSL2)
        offer_driver(machine, finding);
}

static bool lacks_kernel_module(const doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    for (int i = 0; i < machine->card_count; i++)
        if (strcmp(machine->cards[i].module, "nvidia") == 0)
            return false;
    return machine->card_count > 0 && machine->gpu_count == 0 &&
           !machine->driver.kernel_module[0] && diagnosis->listing.driver_init > 0;
}

static void find_no_kernel_module(doctor_diagnosis *diagnosis) {
    const char *other = diagnosis->machine->cards[0].module;
    doctor_finding *finding =
        doctor_find(diagnosis, "driver-missing", doctor_blocking(diagnosis),
                    "The driver's library is installed, but its kernel module is not loaded");
    if (*other)
        FERRY_APPEND(finding->message, ": %s has taken the GPU", other);
    FERRY_APPEND(finding->message, ".");
    if (strcmp(other, "nouveau") == 0)
        doctor_advise(finding, "Keep that module from loading, rebuild the initramfs, and reboot:",
                      "echo 'blacklist nouveau' | sudo tee /etc/modprobe.d/no-nouveau.conf");
    else if (*other)
        doctor_advise(finding, "Find that driver's module here, blacklist it, and reboot:",
                      "lspci -k -d 10de:");
    else
        doctor_advise(finding,
                      "Load it. If that fails, it was not built for this kernel, or Secure "
                      "Boot rejects it:",
                      "sudo modprobe nvidia");
}

static void find_stub(doctor_diagnosis *diagnosis) {
    const char *library = diagnosis->machine->driver.library.path;
    doctor_finding *finding =
        doctor_find(diagnosis, "driver-stub", doctor_blocking(diagnosis),
                    "%s is the toolkit's stub, which is only for linking. Loaded in the driver's "
                    "place, it fails every CUDA program with error 34.",
                    *library ? library : "libcuda.so.1");
    if (doctor_env(diagnosis, "LD_PRELOAD"))
        doctor_advise(finding, "Take it out of LD_PRELOAD:",
                      "export LD_PRELOAD=\"$(printenv LD_PRELOAD | tr ' ' : | tr : '\\n' | grep -v "
                      "libcuda.so | paste -sd: -)\"");
    else
        doctor_offer_dropping_folder(finding, *library ? library : "/usr/local/cuda/lib64/stubs/");
}

static void find_mismatch(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    const doctor_driver *driver = &machine->driver;
    doctor_finding *finding =
        doctor_find(diagnosis, "driver-mismatch", doctor_blocking(diagnosis),
                    "The driver's library and its kernel module are of different versions");
    if (doctor_versions_differ(driver))
        FERRY_APPEND(finding->message, ", %s and %s", driver->version, driver->kernel_module);
    FERRY_APPEND(finding->message, ", so CUDA fails with error %d.",
                 diagnosis->listing.driver_init);
    if (doctor_is_compat(driver->library.path)) {
        FERRY_SET(finding->advice, "The library is a forward-compatibility copy, which does not "
                                   "suit this host. ");
        doctor_offer_dropping_folder(finding, driver->library.path);
    } else if (machine->os.container == DOCTOR_YES) {
        doctor_offer_container(finding, "Keep the driver's libraries out of the image, and start a "
                                        "new container, which gets the host's:");
    } else {
        doctor_advise(
            finding, "After an update the old module stays loaded until a restart:", "sudo reboot");
    }
}

static void check_start(doctor_diagnosis *diagnosis) {
    const int init = diagnosis->listing.driver_init;
    const doctor_driver *driver = &diagnosis->machine->driver;
    if (!driver->present) {
        find_no_library(diagnosis);
    } else if (init == FERRY_INIT_STUB) {
        find_stub(diagnosis);
    } else if (init == DOCTOR_INIT_NOT_READY) {
        doctor_advise(doctor_find(diagnosis, "driver-not-ready", doctor_blocking(diagnosis),
                                  "CUDA fails with error 802, \"system not yet initialized\". On a "
                                  "machine with NVSwitch it waits for the Fabric Manager."),
                      "Start the Fabric Manager, which must be of the driver's version:",
                      "sudo systemctl enable --now nvidia-fabricmanager");
    } else if (init == DOCTOR_INIT_MISMATCH || init == DOCTOR_INIT_BAD_COMPAT ||
               (init > 0 && doctor_versions_differ(driver))) {
        find_mismatch(diagnosis);
    } else if (lacks_kernel_module(diagnosis)) {
        find_no_kernel_module(diagnosis);
    }
}

static void check_age(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    if (!ferry_driver_is_too_old(machine->driver.cuda, machine->build.cuda) ||
        diagnosis->listing.driver_init == FERRY_INIT_STUB)
        return;
    const ferry_dotted offered = ferry_format_cuda(machine->driver.cuda);
    doctor_finding *finding = doctor_find(
        diagnosis, "driver-too-old", DOCTOR_WARNING,
        "Driver %s supports CUDA %s, so this build, and any other program built with "
        "CUDA %s, fails with error 35.",
        machine->driver.version, offered.text, ferry_format_cuda(machine->build.cuda).text);
    const int first = doctor_first_driver_for(machine->build.cuda), last = branch_needed(machine);
    if (first > 0)
        FERRY_APPEND(finding->message, " They need driver %d or later.", first);
    if (last > 0 && last < first) {
        FERRY_APPEND(finding->message, " No driver after branch %d serves this GPU.", last);
        doctor_advise(finding,
                      "Keep the driver, and compute on the CPU:", "ferry-ocean --route cpu");
        return;
    }
    offer_driver(machine, finding);
    if (machine->driver.cuda >= DOCTOR_OLDEST_TOOLKIT) {
        FERRY_APPEND(finding->message, " A build with CUDA %s would run as it is.", offered.text);
        doctor_warn_of_glibc(finding, machine->driver.cuda);
    }
}

static void check_probes(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    if (machine->failure_count <= 0)
        return;
    const bool stops_cuda = diagnosis->listing.cuda_init == DOCTOR_UNKNOWN;
    doctor_finding *finding = doctor_find(diagnosis, "driver-hung",
                                          stops_cuda ? doctor_blocking(diagnosis) : DOCTOR_WARNING,
                                          "Not every probe answered properly:");
    for (int i = 0; i < machine->failure_count; i++)
        FERRY_APPEND(finding->message, "%s the %s probe %s", i > 0 ? ";" : "",
                     doctor_probe_names[machine->failures[i].probe], machine->failures[i].how);
    FERRY_APPEND(finding->message, ".");
    if (machine->failure_count == 1 && doctor_probe_failed(machine, DOCTOR_PROBE_DISPLAY))
        doctor_advise(finding, "The display server may be gone or far away. Leave it out:",
                      "export DISPLAY= WAYLAND_DISPLAY=");
    else if (machine->failure_count == 1 && doctor_probe_failed(machine, DOCTOR_PROBE_LIBRARIES))
        doctor_advise(finding, "A folder on the load path may be on a share that is gone. Look at:",
                      "printenv LD_LIBRARY_PATH");
    else
        doctor_advise(finding,
                      "If many GPUs are only slow to wake, give a longer --timeout. Otherwise "
                      "look for a fault in the kernel's log:",
                      kernel_log);
}

static void check_permissions(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    if (machine->denied_count <= 0)
        return;
    doctor_finding *finding = doctor_find(diagnosis, "device-permission",
                                          doctor_blocking(diagnosis), "This user may not open");
    for (int i = 0; i < machine->denied_count; i++)
        FERRY_APPEND(finding->message, "%s %s", i > 0 ? "," : "", machine->denied[i]);
    FERRY_APPEND(finding->message, ", which CUDA needs.");
    doctor_advise(finding,
                  "Join the group that ls -l /dev/nvidia* shows, which is usually video, and log "
                  "in again:",
                  "sudo usermod -aG video \"$USER\"");
}

void doctor_check_driver(doctor_diagnosis *diagnosis) {
    check_start(diagnosis);
    check_probes(diagnosis);
    check_permissions(diagnosis);
    check_age(diagnosis);
}

// No failure may pass in silence just because its cause has no name here.
void doctor_check_unexplained_failure(doctor_diagnosis *diagnosis) {
    for (int i = 0; i < diagnosis->count; i++)
        if (diagnosis->findings[i].severity == DOCTOR_ERROR)
            return;
    const int init = diagnosis->listing.cuda_init;
    const bool has_name = init <= 0 || init == FERRY_INIT_NO_DEVICE ||
                          init == FERRY_INIT_INVALID_DEVICE || init == FERRY_INIT_STUB ||
                          init == FERRY_INIT_NO_DRIVER ||
                          (init >= DOCTOR_INIT_NOT_READY && init <= DOCTOR_INIT_BAD_COMPAT);
    if (!diagnosis->stranded && has_name)
        return;
    doctor_finding *finding = doctor_find(diagnosis, "driver-failed", doctor_blocking(diagnosis),
                                          "CUDA does not start: cuInit returns %d.", init);
    if (init == FERRY_INIT_OK || init == FERRY_INIT_NO_DEVICE)
        FERRY_SET(finding->message, "There is an NVIDIA GPU, but the driver offers CUDA none.");
    if (diagnosis->machine->os.container == DOCTOR_YES)
        doctor_offer_container(finding, "The container was given no GPU, or has lost it. Start a "
                                        "new one:");
    else if (init == DOCTOR_INIT_UNKNOWN_ERROR)
        doctor_advise(finding, "This often follows a suspend. Close all CUDA programs, then:",
                      "sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm");
    else
        doctor_advise(finding, "The kernel's log usually says why:", kernel_log);
}
