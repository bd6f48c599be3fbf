#include "doctor/machine/machine.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const doctor_probe_names[] = {"system", "libraries", "nvml",  "cuda", "cuda-visible",
                                          "egl",    "display",   "route", NULL};
const char *const doctor_library_names[] = {"cudart", "cufft", "cudnn", NULL};

static const doctor_gpu *gpu_with(const doctor_machine *machine, size_t field, const char *text) {
    for (int i = 0; i < machine->gpu_count && *text; i++)
        if (strcasecmp((const char *)&machine->gpus[i] + field, text) == 0)
            return &machine->gpus[i];
    return NULL;
}

const doctor_gpu *doctor_gpu_with_uuid(const doctor_machine *machine, const char *uuid) {
    return gpu_with(machine, offsetof(doctor_gpu, uuid), uuid);
}

const doctor_gpu *doctor_gpu_at_pci(const doctor_machine *machine, const char *pci) {
    return gpu_with(machine, offsetof(doctor_gpu, pci), pci);
}

doctor_device doctor_device_with_uuid(const doctor_machine *machine, const char *uuid) {
    for (const doctor_gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++)
        for (int i = 0; i < gpu->instance_count; i++)
            if (strcasecmp(gpu->instances[i].uuid, uuid) == 0)
                return (doctor_device){gpu, &gpu->instances[i]};
    return (doctor_device){doctor_gpu_with_uuid(machine, uuid), NULL};
}

bool doctor_is_uuid(const char *text) {
    bool valid = doctor_starts_with(text, "GPU-") || doctor_starts_with(text, "MIG-");
    for (const char *next = text; *next; next++)
        valid &= isalnum((unsigned char)*next) || *next == '-' || *next == '/';
    return valid && strlen(text) > 4;
}

const doctor_gpu *doctor_display_gpu(const doctor_machine *machine) {
    const doctor_gl *gl = &machine->gl;
    if (!doctor_is_nvidia_gl(gl))
        return NULL;
    if (gl->uuid[0])
        return doctor_gpu_with_uuid(machine, gl->uuid);
    // An old driver's GL has no UUID, but its renderer is the GPU's name and "/PCIe/SSE2".
    const doctor_gpu *found = NULL;
    const size_t length = strcspn(gl->renderer, "/");
    for (const doctor_gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        if (strlen(gpu->name) != length || strncasecmp(gpu->name, gl->renderer, length) != 0)
            continue;
        if (found)
            return NULL;
        found = gpu;
    }
    return found;
}

const char *doctor_proof_failure(const doctor_proof *proof) {
    if (proof->passed_over[0])
        return proof->passed_over;
    return proof->error[0] ? proof->error : "that is what the trial gave";
}

// A file from the first release has no reason, and gives CUDA's code only as ", error 209".
void doctor_proof_classify(doctor_proof *proof) {
    const char *code = strstr(doctor_proof_failure(proof), ", error ");
    if (code && proof->reason <= 0)
        proof->reason =
            (int)ferry_reason_of_cuda_error((int)strtol(code + strlen(", error "), NULL, 10));
}

bool doctor_add_architecture(ferry_build *build, int capability) {
    for (int i = 0; i < build->architecture_count; i++)
        if (build->architectures[i] == capability)
            return false;
    if (build->architecture_count < FERRY_MAX_ARCHITECTURES)
        build->architectures[build->architecture_count++] = capability;
    return true;
}

bool doctor_is_nvidia_gl(const doctor_gl *gl) {
    return gl->present && strstr(gl->vendor, "NVIDIA");
}

bool doctor_has_nvidia_gpus(const doctor_machine *machine) {
    // These errors come from a kernel module, which loads only where it finds a GPU.
    const bool module_answers = machine->driver.present &&
                                machine->driver.init >= DOCTOR_INIT_NOT_READY &&
                                machine->driver.init <= DOCTOR_INIT_BAD_COMPAT;
    return machine->gpu_count > 0 || machine->card_count > 0 || module_answers;
}

bool doctor_has_egl_vendor(const doctor_machine *machine, const char *vendor) {
    for (int i = 0; i < machine->egl_vendor_count; i++)
        if (strcasecmp(machine->egl_vendors[i], vendor) == 0)
            return true;
    return false;
}

bool doctor_probe_failed(const doctor_machine *machine, doctor_probe probe) {
    for (int i = 0; i < machine->failure_count; i++)
        if (machine->failures[i].probe == (int)probe)
            return true;
    return false;
}

bool doctor_is_same(const char *first, const char *second) {
    return first && second ? strcmp(first, second) == 0 : first == second;
}

bool doctor_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

const char *doctor_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

ferry_message doctor_folder(const char *path) {
    return ferry_sprintf("%.*s", (int)(doctor_file_name(path) - path), path);
}

bool doctor_share_folder(const char *first_path, const char *second_path) {
    return strcmp(doctor_folder(first_path).text, doctor_folder(second_path).text) == 0;
}

bool doctor_is_compat(const char *path) {
    return strstr(doctor_folder(path).text, "/compat") != NULL;
}

bool doctor_versions_differ(const doctor_driver *driver) {
    return driver->version[0] && driver->kernel_module[0] &&
           strcmp(driver->version, driver->kernel_module) != 0;
}

int doctor_driver_branch(const doctor_machine *machine) {
    const long branch = strtol(machine->driver.version, NULL, 10);
    return branch > 0 && branch < 100000 ? (int)branch : 0;
}

int doctor_compare_pci(const char *first, const char *second) {
    // A domain may have more than four digits.
    const int longer = (int)strlen(first) - (int)strlen(second);
    return longer != 0 ? longer : strcmp(first, second);
}
