// Why the driver does not start, or does not serve this build.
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

static void offer_driver(doctor_diagnosis *self) {
    static const char *const installers[][2] = {
        {"ubuntu", "sudo ubuntu-drivers install"},
        {"debian", "sudo apt-get install nvidia-driver libcuda1"},
        {"fedora", "sudo dnf install akmod-nvidia xorg-x11-drv-nvidia-cuda"},
        {"arch", "sudo pacman -S nvidia-open"},
    };
    const doctor_os *os = &self->machine->os;
    const int branch = branch_needed(self->machine);
    doctor_advise(self, "Install NVIDIA's current driver, and reboot:",
                  "xdg-open https://www.nvidia.com/drivers");
    if (os->kind == DOCTOR_WSL2)
        doctor_advise(self, "Install NVIDIA's current driver in Windows, and none in WSL2:",
                      "explorer.exe https://www.nvidia.com/drivers");
    else if (os->container == DOCTOR_YES)
        FERRY_SET(self->latest->advice, "A container uses the host's driver. Update it there:");
    else if (branch > 0)
        FERRY_SET(self->latest->advice,
                  "Install driver branch %d, the last for this GPU, and reboot:", branch);
    else
        for (size_t i = 0; i < FERRY_COUNT(installers); i++)
            if (strcasecmp(os->distribution, installers[i][0]) == 0)
                FERRY_SET(self->latest->fix, "%s", installers[i][1]);
}

static void find_no_library(doctor_diagnosis *self) {
    const doctor_machine *machine = self->machine;
    const bool gpus = doctor_has_nvidia_gpus(machine) && !doctor_container_wants_no_gpu(machine);
    const ferry_message unloadable =
        ferry_sprintf("The NVIDIA driver's library does not load (%s)", machine->driver_error);
    doctor_find(self, "driver-missing", gpus ? doctor_blocking(self) : DOCTOR_INFO, "%s, %s",
                machine->driver_error[0] ? unloadable.text
                                         : "No NVIDIA driver was found (libcuda.so.1)",
                gpus ? "though there is an NVIDIA GPU. CUDA programs fail with error 35."
                     : "and no NVIDIA GPU is in reach. Ferry computes on the CPU.");
    if (machine->os.container == DOCTOR_YES)
        doctor_offer_container(self, "If the host has a GPU, start the container with it:");
    else if (gpus || machine->os.kind == DOCTOR_WSL2)
        offer_driver(self);
}

static void check_kernel_module(doctor_diagnosis *self) {
    const doctor_machine *machine = self->machine;
    bool loaded = machine->gpu_count > 0 || machine->driver.kernel_module[0];
    for (int i = 0; i < machine->card_count; i++)
        loaded |= strcmp(machine->cards[i].module, "nvidia") == 0;
    if (loaded || machine->card_count <= 0)
        return;
    const char *other = machine->cards[0].module;
    doctor_find(self, "driver-missing", doctor_blocking(self),
                "The driver's library is installed, but its kernel module is not loaded%s.",
                *other ? ferry_sprintf(": %s has taken the GPU", other).text : "");
    if (strcmp(other, "nouveau") == 0)
        doctor_advise(self, "Keep that module from loading, rebuild the initramfs, and reboot:",
                      "echo 'blacklist nouveau' | sudo tee /etc/modprobe.d/no-nouveau.conf");
    else if (*other)
        doctor_advise(
            self, "Find that driver's module here, blacklist it, and reboot:", "lspci -k -d 10de:");
    else
        doctor_advise(
            self,
            "Load it. If that fails, it was not built for this kernel, or Secure Boot rejects it:",
            "sudo modprobe nvidia");
}

static void find_stub(doctor_diagnosis *self) {
    const char *path = self->machine->driver.library.path;
    doctor_find(self, "driver-stub", doctor_blocking(self),
                "%s is the toolkit's stub, which is only for linking. Loaded in the driver's "
                "place, it fails every CUDA program with error 34.",
                *path ? path : "libcuda.so.1");
    if (doctor_env(self->machine, "LD_PRELOAD"))
        doctor_advise(self, "Take it out of LD_PRELOAD:",
                      "export LD_PRELOAD=\"$(printenv LD_PRELOAD | tr ' ' : | tr : '\\n' | grep -v "
                      "libcuda.so | paste -sd: -)\"");
    else
        doctor_offer_dropping_folder(self, "", *path ? path : "/usr/local/cuda/lib64/stubs/");
}

static void find_mismatch(doctor_diagnosis *self) {
    const doctor_driver *driver = &self->machine->driver;
    doctor_find(self, "driver-mismatch", doctor_blocking(self),
                "The driver's library and its kernel module are of different versions");
    if (doctor_versions_differ(driver))
        DOCTOR_ADD(self, ", %s and %s", driver->version, driver->kernel_module);
    DOCTOR_ADD(self, ", so CUDA fails with error %d.", self->listing.driver_init);
    if (doctor_is_compat(driver->library.path))
        doctor_offer_dropping_folder(
            self, "The library is a forward-compatibility copy, which does not suit this host. ",
            driver->library.path);
    else if (self->machine->os.container == DOCTOR_YES)
        doctor_offer_container(self, "Keep the driver's libraries out of the image, and start a "
                                     "new container, which gets the host's:");
    else
        doctor_advise(
            self, "After an update the old module stays loaded until a restart:", "sudo reboot");
}

static void check_start(doctor_diagnosis *self) {
    const int init = self->listing.driver_init;
    if (!self->machine->driver.present) {
        find_no_library(self);
    } else if (init == FERRY_INIT_STUB) {
        find_stub(self);
    } else if (init == DOCTOR_INIT_NOT_READY) {
        doctor_find(self, "driver-not-ready", doctor_blocking(self),
                    "CUDA fails with error 802, \"system not yet initialized\". On a machine with "
                    "NVSwitch it waits for the Fabric Manager.");
        doctor_advise(self, "Start the Fabric Manager, which must be of the driver's version:",
                      "sudo systemctl enable --now nvidia-fabricmanager");
    } else if (init == DOCTOR_INIT_MISMATCH || init == DOCTOR_INIT_BAD_COMPAT ||
               (init > 0 && doctor_versions_differ(&self->machine->driver))) {
        find_mismatch(self);
    } else if (init > 0) {
        check_kernel_module(self);
    }
}

static void check_age(doctor_diagnosis *self) {
    const doctor_driver *driver = &self->machine->driver;
    const int built_with = self->machine->build.cuda;
    if (!ferry_driver_is_too_old(driver->cuda, built_with) ||
        self->listing.driver_init == FERRY_INIT_STUB)
        return;
    const ferry_message offered = ferry_format_cuda(driver->cuda);
    doctor_find(self, "driver-too-old", DOCTOR_WARNING,
                "Driver %s supports CUDA %s, so this build, and any other program built with "
                "CUDA %s, fails with error 35.",
                driver->version, offered.text, ferry_format_cuda(built_with).text);
    const int first = doctor_first_driver_for(built_with), last = branch_needed(self->machine);
    if (first > 0)
        DOCTOR_ADD(self, " They need driver %d or later.", first);
    if (last > 0 && last < first) {
        DOCTOR_ADD(self, " No driver after branch %d serves this GPU.", last);
        doctor_offer_program(self,
                             "Keep the driver, and compute on the CPU:", "ferry-ocean --route cpu");
        return;
    }
    offer_driver(self);
    if (driver->cuda >= DOCTOR_OLDEST_TOOLKIT)
        DOCTOR_ADD(self, " A build with CUDA %s would run as it is.", offered.text);
    doctor_warn_of_glibc(self, driver->cuda);
}

static void find_failed_probes(doctor_diagnosis *self) {
    const doctor_machine *machine = self->machine;
    const bool stops_cuda = self->listing.cuda_init == DOCTOR_UNKNOWN;
    doctor_find(self, "driver-hung", stops_cuda ? doctor_blocking(self) : DOCTOR_WARNING,
                "Not every probe answered properly:");
    for (int i = 0; i < machine->failure_count; i++)
        DOCTOR_ADD(self, " the %s probe %s%s", doctor_probe_names[machine->failures[i].probe],
                   machine->failures[i].how, i + 1 < machine->failure_count ? ";" : ".");
    const int only = machine->failure_count == 1 ? machine->failures[0].probe : DOCTOR_UNKNOWN;
    if (only == DOCTOR_PROBE_DISPLAY)
        doctor_advise(self, "The display server may be gone or far away. Leave it out:",
                      "export DISPLAY= WAYLAND_DISPLAY=");
    else if (only == DOCTOR_PROBE_LIBRARIES)
        doctor_advise(self, "A folder on the load path may be on a share that is gone. Look at:",
                      "printenv LD_LIBRARY_PATH");
    else
        doctor_advise(self,
                      "If many GPUs are only slow to wake, give a longer --timeout. Otherwise "
                      "look for a fault in the kernel's log:",
                      kernel_log);
}

static void find_denied_nodes(doctor_diagnosis *self) {
    doctor_find(self, "device-permission", doctor_blocking(self), "This user may not open");
    for (int i = 0; i < self->machine->denied_count; i++)
        DOCTOR_ADD(self, " %s,", self->machine->denied[i]);
    DOCTOR_ADD(self, " which CUDA needs.");
    doctor_advise(
        self,
        "Join the group that ls -l /dev/nvidia* shows, which is usually video, and log in again:",
        "sudo usermod -aG video \"$USER\"");
}

void doctor_check_driver(doctor_diagnosis *self) {
    check_start(self);
    if (self->machine->failure_count > 0)
        find_failed_probes(self);
    if (self->machine->denied_count > 0)
        find_denied_nodes(self);
    check_age(self);
}

// No failure may pass in silence just because its cause has no name here.
void doctor_check_unexplained_failure(doctor_diagnosis *self) {
    const int init = self->listing.cuda_init;
    const bool lists_none = init == FERRY_INIT_OK || init == FERRY_INIT_NO_DEVICE;
    const bool has_name = lists_none || init == DOCTOR_UNKNOWN || init == FERRY_INIT_STUB ||
                          init == FERRY_INIT_INVALID_DEVICE || init == FERRY_INIT_NO_DRIVER ||
                          (init >= DOCTOR_INIT_NOT_READY && init <= DOCTOR_INIT_BAD_COMPAT);
    if (self->worst == DOCTOR_ERROR || (!self->no_usable_gpu && has_name))
        return;
    doctor_find(self, "driver-failed", doctor_blocking(self), "%s",
                lists_none ? "There is an NVIDIA GPU, but the driver offers CUDA none."
                           : ferry_sprintf("CUDA does not start: cuInit returns %d.", init).text);
    if (self->machine->os.container == DOCTOR_YES)
        doctor_offer_container(self,
                               "The container was given no GPU, or has lost it. Start a new one:");
    else if (init == DOCTOR_INIT_UNKNOWN_ERROR)
        doctor_advise(self, "This often follows a suspend. Close all CUDA programs, then:",
                      "sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm");
    else
        doctor_advise(self, "The kernel's log usually says why:", kernel_log);
}
