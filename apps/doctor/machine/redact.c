#include "doctor/machine/redact.h"

#include <fnmatch.h>
#include <string.h>

#include "doctor/machine/variables.h"

static const char not_saved[] = "(not saved)";

const char *doctor_redact_message(const char *message) {
    static const char *const gists[] = {
        // The loader's
        "Permission denied",
        "cannot open shared object file",
        "failed to map segment",
        "file too short",
        "has no cuInit",
        "invalid ELF header",
        "undefined symbol",
        "wrong ELF class",
        // GLFW's, and the library's
        "DISPLAY environment variable is missing",
        "Failed to connect to display",
        "Failed to create context",
        "Failed to create window",
        "Failed to detect any supported platform",
        "Failed to find a suitable",
        "Failed to initialize EGL",
        "Failed to load",
        "Failed to open display",
        "GLX extension not found",
        "No GLXFBConfigs returned",
        "Requested OpenGL version",
        "not found",
    };
    for (size_t i = 0; i < FERRY_COUNT(gists); i++)
        if (strstr(message, gists[i]))
            return gists[i];
    return *message ? not_saved : "";
}

// ---- Paths --------------------------------------------------------------------------------------

// The names that distributions and NVIDIA's installers use.
static bool is_standard_name(const char *name) {
    static const char pattern[] =
        "@(usr|local|opt|etc|share|lib|lib32|lib64|lib.real|wsl|nvidia|current|tegra|targets|stubs|"
        "compat|cuda?(-[1-9]?([0-9])?(.[0-9]))|@(x86_64|i386|aarch64|sbsa)-linux?(-gnu)|glvnd|"
        "egl_vendor.d|10_nvidia.json|50_mesa.json)";
    return !*name || fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

// For an absolute path, or a list of them with colons between.
static bool is_standard(const char *path, size_t length) {
    bool standard = length == 0 || *path == '/';
    for (const char *next = path; standard && next < path + length; next++) {
        char name[FERRY_ID_SIZE];
        const size_t name_length = strcspn(next, "/:");
        FERRY_SET(name, "%.*s", (int)name_length, next);
        standard = is_standard_name(name);
        next += name_length;
    }
    return standard;
}

static bool is_library_name(const char *name) {
    return fnmatch("lib@(cuda|nvidia-ml|cudart|cufft|cudnn).so*([0-9.])", name, FNM_EXTMATCH) == 0;
}

typedef struct redaction {
    bool lost;
    int folder_count;
    const char *folders[DOCTOR_MAX_LISTED + 4]; // a path in each: the libraries', libcuda's, NVML's
} redaction;

static void replace(redaction *self, char *text, size_t size, const char *kept) {
    self->lost |= strcmp(text, kept) != 0;
    ferry_text_set(text, size, "%s", kept);
}

static int folder_number(redaction *self, const char *path) {
    int place = 0;
    while (place < self->folder_count && !doctor_share_folder(self->folders[place], path))
        place++;
    if (place == self->folder_count)
        self->folders[self->folder_count++] = path;
    return place + 1;
}

// The findings ask only whether two libraries share a folder, and whether it is a compat folder.
static void redact_path(redaction *self, const char *path, char copy[DOCTOR_PATH_SIZE]) {
    if (!*path)
        return;
    const char *name = doctor_file_name(path);
    char kept[DOCTOR_PATH_SIZE];
    if (is_standard(path, (size_t)(name - path)))
        FERRY_SET(kept, "%.*s", (int)(name - path), path);
    else
        FERRY_SET(kept, DOCTOR_FOLDER_STAND_IN "%d)%s/", folder_number(self, path),
                  doctor_is_compat(path) ? "/compat" : "");
    FERRY_APPEND(kept, "%s", is_library_name(name) ? name : not_saved);
    replace(self, copy, DOCTOR_PATH_SIZE, kept);
}

static void redact_variable(redaction *self, doctor_variable *variable) {
    const char *value = variable->value;
    const bool is_path = strstr(variable->name, "__EGL_VENDOR_LIBRARY_") ||
                         (strcmp(variable->name, DOCTOR_CONTAINER_GPUS) == 0 && *value == '/');
    if (strcmp(variable->name, "LD_PRELOAD") == 0)
        variable->value = "libcuda.so";
    else if (is_path && !is_standard(value, strlen(value)))
        variable->value = not_saved;
    self->lost |= strcmp(value, variable->value) != 0;
}

bool doctor_redact(const doctor_machine *machine, doctor_machine *copy) {
    redaction self = {0};
    *copy = *machine;
    redact_path(&self, machine->driver.library.path, copy->driver.library.path);
    redact_path(&self, machine->driver.library.file, copy->driver.library.file);
    redact_path(&self, machine->nvml.path, copy->nvml.path);
    redact_path(&self, machine->nvml.file, copy->nvml.file);
    for (int i = 0; i < machine->library_count; i++)
        redact_path(&self, machine->libraries[i].path, copy->libraries[i].path);
    for (int i = 0; i < copy->env.count; i++)
        redact_variable(&self, &copy->env.at[i]);
    for (int i = 0; i < copy->observed.env.count; i++)
        redact_variable(&self, &copy->observed.env.at[i]);
    replace(&self, copy->driver_error, sizeof copy->driver_error,
            doctor_redact_message(machine->driver_error));
    replace(&self, copy->gl_error, sizeof copy->gl_error, doctor_redact_message(machine->gl_error));
    return self.lost;
}
