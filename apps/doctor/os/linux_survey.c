// What /proc, /sys and /dev say, which takes no help from the driver.
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "doctor/os/os.h"

// The tests build this file again, to look at a tree of their own making.
#ifndef ROOT
#define ROOT ""
#endif

// The rest of the first line that begins with `start`; empty if there is none.
static ferry_message line_after(const char *path, const char *start) {
    ferry_message found = {""};
    FILE *file = fopen(path, "r");
    if (!file)
        return found;
    for (char line[FERRY_NAME_SIZE]; !found.text[0] && fgets(line, sizeof line, file);) {
        if (doctor_starts_with(line, start)) {
            const char *rest = line + strlen(start);
            rest += strspn(rest, " \t\"");
            FERRY_SET(found.text, "%.*s", (int)strcspn(rest, "\"\n"), rest);
        }
    }
    fclose(file);
    return found;
}

static bool is_set(const char *name) {
    const char *value = getenv(name);
    return value && *value;
}

static bool is_container(void) {
    static const char *const marks[] = {ROOT "/.dockerenv", ROOT "/run/.containerenv",
                                        ROOT "/.singularity.d", ROOT "/run/systemd/container"};
    for (size_t i = 0; i < FERRY_COUNT(marks); i++)
        if (access(marks[i], F_OK) == 0 && !strstr(line_after(marks[i], "").text, "wsl"))
            return true;
    // containerd leaves no mark, but its root is an overlay like the others'.
    return is_set("KUBERNETES_SERVICE_HOST") || is_set("ENROOT_PID") ||
           line_after(ROOT "/proc/mounts", "overlay / ").text[0];
}

static void survey_system(doctor_os *os) {
    const bool wsl = strstr(line_after(ROOT "/proc/sys/kernel/osrelease", "").text, "microsoft");
    os->kind = wsl ? DOCTOR_WSL2 : DOCTOR_LINUX;
    FERRY_SET(os->distribution, "%s", line_after(ROOT "/etc/os-release", "ID=").text);
    os->container = is_container();
    os->session = is_set("DISPLAY") ? DOCTOR_SESSION_X11 : DOCTOR_SESSION_NONE;
    if (is_set("WAYLAND_DISPLAY"))
        os->session = DOCTOR_SESSION_WAYLAND;
}

static void survey_card(const char *uevent, doctor_machine *machine) {
    const ferry_message device = line_after(uevent, "PCI_ID=10DE:");
    const ferry_message module = line_after(uevent, "DRIVER=");
    const bool is_gpu = strtoul(line_after(uevent, "PCI_CLASS=").text, NULL, 16) >> 16U == 3;
    const bool lent_to_a_guest = strstr(module.text, "vfio") || strstr(module.text, "pci-stub");
    doctor_card *card = &machine->cards[machine->card_count];
    if (!device.text[0] || !is_gpu || lent_to_a_guest ||
        !ferry_parse_pci(line_after(uevent, "PCI_SLOT_NAME=").text, card->pci))
        return;

    const ferry_message file =
        ferry_sprintf(ROOT "/proc/driver/nvidia/gpus/%s/information", card->pci);
    FERRY_SET(card->name, "%s", line_after(file.text, "Model:").text);
    FERRY_SET(card->module, "%s", module.text);
    card->device_id = (int)(strtoul(device.text, NULL, 16) & 0xffffU);
    machine->card_count++;
}

// A scheduler or a container withholds other people's GPUs with EPERM, which is no fault. But
// nothing works without the nodes that all GPUs share.
static void survey_node(const char *path, doctor_machine *machine) {
    const char *node = path + strlen(ROOT);
    const bool shared = strcmp(node, "/dev/nvidiactl") == 0 || strcmp(node, "/dev/nvidia-uvm") == 0;
    if (access(path, R_OK | W_OK) != 0 && (errno == EACCES || (errno == EPERM && shared)))
        ferry_text_set(machine->denied[machine->denied_count++], FERRY_ID_SIZE, "%s", node);
}

static void survey_each(const char *pattern, void (*survey)(const char *, doctor_machine *),
                        doctor_machine *machine, const int *count, int capacity) {
    glob_t found = {0};
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc && *count < capacity; i++)
            survey(found.gl_pathv[i], machine);
    globfree(&found);
}

// A container may lack /sys/module, and has the version only in the middle of a sentence.
static void survey_kernel_module(doctor_driver *driver) {
    FERRY_SET(driver->kernel_module, "%s", line_after(ROOT "/sys/module/nvidia/version", "").text);
    const ferry_message banner = line_after(ROOT "/proc/driver/nvidia/version", "NVRM version:");
    for (const char *word = banner.text; *word && !driver->kernel_module[0];) {
        const size_t length = strcspn(word, " ");
        if (length >= strlen("390.1") && strspn(word, "0123456789.") == length)
            FERRY_SET(driver->kernel_module, "%.*s", (int)length, word);
        word += length + strspn(word + length, " ");
    }
}

void os_survey(doctor_machine *machine) {
    survey_system(&machine->os);
    survey_kernel_module(&machine->driver);
    survey_each(ROOT "/dev/nvidia{ctl,-uvm,[0-9]*}", survey_node, machine, &machine->denied_count,
                DOCTOR_MAX_LISTED);
    survey_each(ROOT "/sys/bus/pci/devices/*/uevent", survey_card, machine, &machine->card_count,
                FERRY_MAX_GPUS);
}
