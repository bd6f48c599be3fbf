// The visible GPUs, under the names and in the layout of condor_gpu_discovery -extra.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/spell.h"
#include "doctor/diagnosis/generations.h"
#include "doctor/report/report.h"

// In byte order, as they are printed.
enum {
    CAPABILITY,
    CLOCK,
    COMPUTE_UNITS,
    CORES,
    NAME,
    PCI,
    UUID,
    DRIVER_VERSION,
    ECC,
    MEMORY,
    MAX_VERSION,
    NVIDIA_DRIVER,
    KEY_COUNT,
};

static const char *const keys[KEY_COUNT] = {
    "Capability", "ClockMhz",       "ComputeUnits",        "CoresPerCU",
    "DeviceName", "DevicePciBusId", "DeviceUuid",          "DriverVersion",
    "ECCEnabled", "GlobalMemoryMb", "MaxSupportedVersion", "NvidiaDriver",
};

enum {
    SHORT_ID = sizeof "GPU-12345678" - 1
};

typedef struct value {
    char text[5 * FERRY_NAME_SIZE + 3]; // empty where it is not known
} value;

static value number(int count, const char *fraction) {
    value result = {""};
    if (count != DOCTOR_UNKNOWN)
        FERRY_SET(result.text, "%d%s", count, fraction);
    return result;
}

static value string(const char *text) {
    value result = {""};
    if (!*text)
        return result;
    const ferry_spelled printable = ferry_printable(text);
    FERRY_SET(result.text, "\"");
    for (const char *next = printable.text; *next; next++)
        FERRY_APPEND(result.text, *next == '"' || *next == '\\' ? "\\%c" : "%c", *next);
    FERRY_APPEND(result.text, "\"");
    return result;
}

static int memory_of(doctor_device device) {
    if (device.instance)
        return device.instance->memory_mib;
    const doctor_gpu *gpu = device.gpu;
    return gpu->cuda_memory_mib != DOCTOR_UNKNOWN ? gpu->cuda_memory_mib : gpu->memory_mib;
}

static value value_of(const doctor_driver *driver, doctor_device device, int key) {
    const doctor_gpu *gpu = device.gpu;
    value result = {""};
    switch (key) {
    case CAPABILITY:
        if (gpu->capability != DOCTOR_UNKNOWN)
            FERRY_SET(result.text, "%s", ferry_format_capability(gpu->capability).text);
        return result;
    case CLOCK:
        return number(gpu->clock_mhz, ".00");
    case COMPUTE_UNITS:
        return number(device.instance ? device.instance->sms : gpu->sms, "");
    case CORES:
        return gpu->capability > 0 ? number(doctor_cores_per_sm(gpu->capability), "") : result;
    case NAME:
        return string(gpu->name);
    case PCI:
        return string(gpu->pci);
    case UUID:
        return string(device.instance ? device.instance->uuid : gpu->uuid + strlen("GPU-"));
    case DRIVER_VERSION:
        // HTCondor writes 12.4 as 12.40, and jobs' requirements compare with that.
        if (driver->cuda != DOCTOR_UNKNOWN)
            FERRY_SET(result.text, "%d.%d", driver->cuda / 1000, driver->cuda % 100);
        return result;
    case ECC:
        if (gpu->ecc != DOCTOR_UNKNOWN)
            FERRY_SET(result.text, "%s", gpu->ecc ? "true" : "false");
        return result;
    case MEMORY:
        return number(memory_of(device), "");
    case MAX_VERSION:
        return number(driver->cuda, "");
    default:
        return string(driver->version);
    }
}

typedef struct record {
    char id[FERRY_ID_SIZE];
    doctor_device device;
} record;

// A GPU goes by its first eight digits, unless another shares them.
static record record_for(const doctor_machine *machine, doctor_device device) {
    record made = {.device = device};
    FERRY_SET(made.id, "%s", doctor_device_uuid(device));
    int alike = 0;
    for (int i = 0; i < machine->gpu_count; i++)
        alike += strncmp(machine->gpus[i].uuid, made.id, SHORT_ID) == 0;
    if (!device.instance && alike == 1)
        made.id[SHORT_ID] = '\0';
    return made;
}

static int by_id(const void *first, const void *second) {
    return strcmp(((const record *)first)->id, ((const record *)second)->id);
}

static bool is_common(const doctor_diagnosis *diagnosis, int key) {
    const doctor_driver *driver = &diagnosis->machine->driver;
    const doctor_listing *listing = &diagnosis->listing;
    const value first = value_of(driver, listing->visible[0], key);
    for (int i = 1; i < listing->count; i++)
        if (strcmp(value_of(driver, listing->visible[i], key).text, first.text) != 0)
            return false;
    return true;
}

// Prints the keys that `chosen` has set to `wanted`, and closes the record.
static void print_keys(const doctor_driver *driver, doctor_device device, const bool *chosen,
                       bool wanted, FILE *file) {
    for (int key = 0; key < KEY_COUNT; key++) {
        const value known = value_of(driver, device, key);
        if (chosen[key] == wanted && known.text[0])
            fprintf(file, "%s=%s; ", keys[key], known.text);
    }
    fputs("]\n", file);
}

void doctor_report_classad(const doctor_diagnosis *diagnosis, FILE *file) {
    const doctor_machine *machine = diagnosis->machine;
    const doctor_listing *listing = &diagnosis->listing;
    if (listing->count == 0) {
        const bool hidden = listing->driver_init == FERRY_INIT_OK && machine->gpu_count > 0;
        fprintf(file, "DetectedGPUs=%s\n", hidden ? "\"\"" : "0");
        return;
    }
    record records[FERRY_MAX_GPUS];
    for (int i = 0; i < listing->count; i++) {
        records[i] = record_for(machine, listing->visible[i]);
        fprintf(file, "%s%s", i == 0 ? "DetectedGPUs=\"" : ", ", records[i].id);
    }
    bool common[KEY_COUNT];
    for (int key = 0; key < KEY_COUNT; key++)
        common[key] = is_common(diagnosis, key);
    fputs("\"\nCommon=[ ", file);
    print_keys(&machine->driver, listing->visible[0], common, true, file);

    qsort(records, (size_t)listing->count, sizeof records[0], by_id);
    for (int i = 0; i < listing->count; i++) {
        for (const char *next = records[i].id; *next; next++)
            fputc(isalnum((unsigned char)*next) ? *next : '_', file);
        fprintf(file, "=[ id=\"%s\"; ", records[i].id);
        print_keys(&machine->driver, records[i].device, common, false, file);
    }
}
