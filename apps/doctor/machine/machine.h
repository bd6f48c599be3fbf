// Everything that the doctor knows of a machine: what the probes gather and a machine file holds.
// The diagnosis sees nothing else, so a file gets the same one as the machine that it came from.
#pragma once

#include "plan/machine.h"

// A number or a count that is not known is DOCTOR_UNKNOWN, and such a text is empty. A flag is an
// int: DOCTOR_YES, DOCTOR_NO or DOCTOR_UNKNOWN.
enum {
    DOCTOR_UNKNOWN = -1,
    DOCTOR_NO = 0,
    DOCTOR_YES = 1,
};

enum {
    DOCTOR_MAX_INSTANCES = 8,
    DOCTOR_MAX_LISTED = 64, // variables, libraries, device nodes and the like
    DOCTOR_PATH_SIZE = 1024,
};

// What cuInit returns, besides the codes of the visibility rules.
enum {
    DOCTOR_INIT_NOT_READY = 802,
    DOCTOR_INIT_MISMATCH = 803,
    DOCTOR_INIT_BAD_COMPAT = 804,
    DOCTOR_INIT_UNKNOWN_ERROR = 999,
};

enum {
    DOCTOR_MODE_DEFAULT,
    DOCTOR_MODE_EXCLUSIVE,
    DOCTOR_MODE_PROHIBITED,
};

// The probes whose failure changes what else can be said.
#define DOCTOR_PROBE_CUDA "cuda"
#define DOCTOR_PROBE_VISIBLE "cuda-visible"
#define DOCTOR_PROBE_DISPLAY "display"
#define DOCTOR_PROBE_LIBRARIES "libraries"

// With a number after it, this stands in where a driver is too old to give a UUID.
#define DOCTOR_NO_UUID "GPU-unknown-"

typedef struct doctor_os {
    char kind[FERRY_ID_SIZE];         // linux or wsl2
    char distribution[FERRY_ID_SIZE]; // debian, ubuntu, ...
    char session[FERRY_ID_SIZE];      // x11, wayland or none
    int container;
} doctor_os;

// The texts belong to the environment, or to the parsed file.
typedef struct doctor_variable {
    const char *name;
    const char *value;
} doctor_variable;

typedef struct doctor_variables {
    int count;
    doctor_variable at[DOCTOR_MAX_LISTED];
} doctor_variables;

typedef struct doctor_loaded {
    char path[DOCTOR_PATH_SIZE]; // as the loader found it
    char file[DOCTOR_PATH_SIZE]; // with links followed
} doctor_loaded;

typedef struct doctor_driver {
    bool present; // libcuda.so.1 loads
    char version[FERRY_ID_SIZE];
    char kernel_module[FERRY_ID_SIZE];
    int cuda;
    int init; // cuInit's result with no variable set
    int stub;
    doctor_loaded library;
} doctor_driver;

typedef struct doctor_instance {
    char uuid[FERRY_ID_SIZE];
    char path[FERRY_ID_SIZE]; // MIG-GPU-.../1/0
    int sms;
    int memory_mib;
} doctor_instance;

typedef struct doctor_gpu {
    char name[FERRY_NAME_SIZE];
    char uuid[FERRY_ID_SIZE];
    char pci[FERRY_ID_SIZE];
    int cuda_index;    // its ordinal with no variable set
    int cuda_unlisted; // CUDA started and left it out
    int egl_index;
    int capability;
    int sms;
    int clock_mhz;
    int memory_mib;
    int cuda_memory_mib; // less what the driver keeps
    int free_mib;
    int processes;
    int compute_mode;
    int watchdog;
    int ecc;
    int mig_mode;
    int instance_count;
    doctor_instance instances[DOCTOR_MAX_INSTANCES];
} doctor_gpu;

// An NVIDIA GPU on the PCI bus, which is there to see with no driver at all.
typedef struct doctor_card {
    char pci[FERRY_ID_SIZE];
    char name[FERRY_NAME_SIZE];
    char module[FERRY_ID_SIZE]; // nvidia, nouveau, or empty where none has taken it
    int device_id;
} doctor_card;

typedef struct doctor_gl {
    bool present;
    char vendor[FERRY_NAME_SIZE];
    char renderer[FERRY_NAME_SIZE];
    char uuid[FERRY_ID_SIZE];
    int interop; // cuGLGetDevices names a GPU, with no variable set
} doctor_gl;

typedef struct doctor_library {
    char name[FERRY_ID_SIZE]; // cudart, cufft or cudnn
    char version[FERRY_ID_SIZE];
    char path[DOCTOR_PATH_SIZE];
} doctor_library;

typedef struct doctor_failure {
    char probe[FERRY_ID_SIZE];
    char how[FERRY_NAME_SIZE];
} doctor_failure;

// What the driver itself answered. It counts only while the machine has the same variables.
typedef struct doctor_observed {
    bool present;
    doctor_variables env;
    int cuda_init;
    int count;
    char visible[FERRY_MAX_GPUS][FERRY_ID_SIZE];
} doctor_observed;

// What happened when Ferry was opened. It counts only while the plan is the one that it tested.
typedef struct doctor_proof {
    bool present;
    char planned_route[FERRY_ID_SIZE];
    char planned_compute[FERRY_ID_SIZE];
    char context[FERRY_ID_SIZE]; // window, egl or none
    char route[FERRY_ID_SIZE];   // empty if it did not open
    char compute[FERRY_ID_SIZE];
    char passed_over[FERRY_MESSAGE_SIZE];
    char fell_back[FERRY_MESSAGE_SIZE];
    char error[FERRY_MESSAGE_SIZE];
} doctor_proof;

typedef struct doctor_machine {
    char about[FERRY_MESSAGE_SIZE];
    int invented;
    doctor_os os;
    doctor_variables env;
    ferry_build build; // .cuda is DOCTOR_UNKNOWN in a CPU build

    doctor_driver driver;
    char driver_error[FERRY_MESSAGE_SIZE]; // why a libcuda.so.1 that exists does not load
    doctor_loaded nvml;

    int gpu_count;
    doctor_gpu gpus[FERRY_MAX_GPUS]; // in nvidia-smi's order
    int card_count;
    doctor_card cards[FERRY_MAX_GPUS];

    doctor_gl gl;
    char gl_error[FERRY_MESSAGE_SIZE];
    int egl_vendor_count;
    char egl_vendors[DOCTOR_MAX_LISTED][FERRY_ID_SIZE];

    int denied_count;
    char denied[DOCTOR_MAX_LISTED][FERRY_ID_SIZE]; // device nodes
    int library_count;
    doctor_library libraries[DOCTOR_MAX_LISTED]; // in the loader's order
    int failure_count;
    doctor_failure failures[DOCTOR_MAX_LISTED];

    doctor_observed observed;
    doctor_proof proof;
} doctor_machine;

// Something that CUDA could list: a whole GPU, or one MIG instance of it.
typedef struct doctor_device {
    const doctor_gpu *gpu; // NULL for none
    const doctor_instance *instance;
} doctor_device;

static inline const char *doctor_device_uuid(doctor_device device) {
    return device.instance ? device.instance->uuid : device.gpu->uuid;
}

extern const doctor_gpu doctor_unknown_gpu;

// These three find nothing for an empty text.
doctor_device doctor_device_with_uuid(const doctor_machine *machine, const char *uuid);
const doctor_gpu *doctor_gpu_with_uuid(const doctor_machine *machine, const char *uuid);
const doctor_gpu *doctor_gpu_at_pci(const doctor_machine *machine, const char *pci);

static inline int doctor_smi_index(const doctor_machine *machine, const doctor_gpu *gpu) {
    return (int)(gpu - machine->gpus);
}

// A UUID ends up in lines to paste, so one holds nothing that a shell would interpret.
bool doctor_is_uuid(const char *text);

bool doctor_is_nvidia_gl(const doctor_gl *gl);
bool doctor_has_nvidia_gpus(const doctor_machine *machine);
bool doctor_is_wsl(const doctor_machine *machine);
bool doctor_has_egl_vendor(const doctor_machine *machine, const char *vendor);
bool doctor_probe_failed(const doctor_machine *machine, const char *probe);

// What follows the last slash.
const char *doctor_file_name(const char *path);
bool doctor_share_folder(const char *first_path, const char *second_path);

// Whether this is the path of a forward-compatibility libcuda.
bool doctor_is_compat(const char *path);

// Whether libcuda and the kernel module are known to be of different versions.
bool doctor_versions_differ(const doctor_driver *driver);

// 580 for driver 580.95.05; 0 where it is not known.
int doctor_driver_branch(const doctor_machine *machine);

// Orders as qsort wants it, and as nvidia-smi does.
int doctor_compare_pci(const char *first, const char *second);
