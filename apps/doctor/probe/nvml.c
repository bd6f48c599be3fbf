// Asks NVML, the library behind nvidia-smi. NVML never changes a struct without renaming the
// function that fills it, so these declarations hold for every version.
#include "doctor/os/os.h"
#include "doctor/probe/probe.h"

enum {
    INSUFFICIENT_SIZE = 7,
    SM_CLOCK = 1,
    TEXT_SIZE = 96,
};

typedef struct nvml_device *handle;

typedef struct pci_info {
    char old_id[16];
    unsigned domain, bus, slot;
    unsigned more[16]; // the rest differs between the versions of the function
} pci_info;

typedef struct memory_info {
    unsigned long long total, free, used;
} memory_info;

typedef struct instance_info {
    unsigned sms;
    unsigned engines_and_slices[7];
    unsigned long long memory_mib;
} instance_info;

// The name and the parameters of each. All return 0 for success.
#define FUNCTIONS(X)                                                                               \
    X(nvmlInit_v2, void)                                                                           \
    X(nvmlSystemGetDriverVersion, char *version, unsigned size)                                    \
    X(nvmlDeviceGetCount_v2, unsigned *count)                                                      \
    X(nvmlDeviceGetHandleByIndex_v2, unsigned index, handle *device)                               \
    X(nvmlDeviceGetName, handle device, char *name, unsigned size)                                 \
    X(nvmlDeviceGetUUID, handle device, char *uuid, unsigned size)                                 \
    X(nvmlDeviceGetPciInfo_v2, handle device, pci_info *pci)                                       \
    X(nvmlDeviceGetPciInfo_v3, handle device, pci_info *pci)                                       \
    X(nvmlDeviceGetMemoryInfo, handle device, memory_info *memory)                                 \
    X(nvmlDeviceGetCudaComputeCapability, handle device, int *major, int *minor)                   \
    X(nvmlDeviceGetMaxClockInfo, handle device, int clock, unsigned *mhz)                          \
    X(nvmlDeviceGetComputeMode, handle device, int *mode)                                          \
    X(nvmlDeviceGetComputeRunningProcesses, handle device, unsigned *count, void *processes)       \
    X(nvmlDeviceGetMigMode, handle device, unsigned *current, unsigned *pending)                   \
    X(nvmlDeviceGetMigDeviceHandleByIndex, handle device, unsigned index, handle *instance)        \
    X(nvmlDeviceGetGpuInstanceId, handle instance, unsigned *id)                                   \
    X(nvmlDeviceGetComputeInstanceId, handle instance, unsigned *id)                               \
    X(nvmlDeviceGetAttributes_v2, handle instance, instance_info *info)
#define MEMBER(name, ...) int (*(name))(__VA_ARGS__);
#define SYMBOL(name, ...) FERRY_SYMBOL(nvml, name),

static struct { FUNCTIONS(MEMBER) } nvml;

static bool read_uuid(handle device, char uuid[FERRY_ID_SIZE]) {
    char text[TEXT_SIZE] = "";
    if (!OS_SUCCEEDS(nvml.nvmlDeviceGetUUID, device, text, sizeof text) || !doctor_is_uuid(text))
        return false;
    ferry_text_set(uuid, FERRY_ID_SIZE, "%s", text);
    return true;
}

static void add_instance(handle device, doctor_gpu *gpu) {
    doctor_instance instance = {.sms = DOCTOR_UNKNOWN, .memory_mib = DOCTOR_UNKNOWN};
    if (!read_uuid(device, instance.uuid))
        return;
    unsigned gpu_id = 0, compute_id = 0;
    if (OS_SUCCEEDS(nvml.nvmlDeviceGetGpuInstanceId, device, &gpu_id) &&
        OS_SUCCEEDS(nvml.nvmlDeviceGetComputeInstanceId, device, &compute_id))
        FERRY_SET(instance.path, "MIG-%s/%u/%u", gpu->uuid, gpu_id, compute_id);
    instance_info info = {0};
    if (OS_SUCCEEDS(nvml.nvmlDeviceGetAttributes_v2, device, &info)) {
        instance.sms = (int)info.sms;
        instance.memory_mib = (int)info.memory_mib;
    }
    gpu->instances[gpu->instance_count++] = instance;
}

static void describe_mig(handle device, doctor_gpu *gpu) {
    unsigned current = 0, pending = 0;
    if (!OS_SUCCEEDS(nvml.nvmlDeviceGetMigMode, device, &current, &pending) || !current)
        return;
    gpu->mig_mode = DOCTOR_YES;
    for (unsigned i = 0; i < DOCTOR_MAX_INSTANCES; i++) {
        handle instance = NULL;
        if (OS_SUCCEEDS(nvml.nvmlDeviceGetMigDeviceHandleByIndex, device, i, &instance))
            add_instance(instance, gpu);
    }
}

static void describe_use(handle device, doctor_gpu *gpu) {
    memory_info memory = {0};
    if (OS_SUCCEEDS(nvml.nvmlDeviceGetMemoryInfo, device, &memory)) {
        gpu->memory_mib = DOCTOR_MIB(memory.total);
        gpu->free_mib = DOCTOR_MIB(memory.free);
    }
    int mode = 0;
    if (OS_SUCCEEDS(nvml.nvmlDeviceGetComputeMode, device, &mode))
        gpu->compute_mode = doctor_compute_mode(mode);
    if (!nvml.nvmlDeviceGetComputeRunningProcesses)
        return;
    // Given no room, it only counts them.
    unsigned processes = 0;
    const int result = nvml.nvmlDeviceGetComputeRunningProcesses(device, &processes, NULL);
    if (result == 0 || result == INSUFFICIENT_SIZE)
        gpu->processes = (int)processes;
}

static void describe(handle device, doctor_gpu *gpu) {
    *gpu = doctor_unknown_gpu();
    read_uuid(device, gpu->uuid);
    if (!OS_SUCCEEDS(nvml.nvmlDeviceGetName, device, gpu->name, TEXT_SIZE))
        gpu->name[0] = '\0';
    pci_info pci = {0};
    if (OS_SUCCEEDS(nvml.nvmlDeviceGetPciInfo_v3, device, &pci) ||
        OS_SUCCEEDS(nvml.nvmlDeviceGetPciInfo_v2, device, &pci))
        ferry_format_pci(gpu->pci, pci.domain, pci.bus, pci.slot);
    int major = 0, minor = 0;
    if (OS_SUCCEEDS(nvml.nvmlDeviceGetCudaComputeCapability, device, &major, &minor))
        gpu->capability = 10 * major + minor;
    unsigned mhz = 0;
    if (OS_SUCCEEDS(nvml.nvmlDeviceGetMaxClockInfo, device, SM_CLOCK, &mhz))
        gpu->clock_mhz = (int)mhz;
    describe_use(device, gpu);
    describe_mig(device, gpu);
}

void doctor_ask_nvml(doctor_nvml_answer *answer) {
    const ferry_symbol functions[] = {FUNCTIONS(SYMBOL){0}};
    unsigned count = 0;
    if (!os_library_open(OS_NVML, functions, &answer->library, &(ferry_message){""}) ||
        !nvml.nvmlInit_v2 || nvml.nvmlInit_v2() != 0)
        return;
    if (!OS_SUCCEEDS(nvml.nvmlSystemGetDriverVersion, answer->driver_version, FERRY_ID_SIZE - 1))
        answer->driver_version[0] = '\0';
    if (!OS_SUCCEEDS(nvml.nvmlDeviceGetCount_v2, &count))
        return;
    // The count includes GPUs that this user may not open, which nvidia-smi leaves out too.
    for (unsigned index = 0; index < count && answer->count < FERRY_MAX_GPUS; index++) {
        handle device = NULL;
        if (OS_SUCCEEDS(nvml.nvmlDeviceGetHandleByIndex_v2, index, &device)) {
            describe(device, &answer->gpus[answer->count]);
            answer->count++;
        }
    }
}
