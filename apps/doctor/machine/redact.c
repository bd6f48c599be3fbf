// Only the words that are listed here get into a machine file, so no secret has to be recognised.
#include <regex.h>
#include <string.h>

#include "doctor/machine/file.h"

static const char not_saved[] = "(not saved)";

// The gists of the loader's messages, and then of GLFW's and the library's.
static const char gists[] =
    "Permission denied|cannot open shared object file|failed to map segment|file too short|"
    "has no cuInit|invalid ELF header|undefined symbol|wrong ELF class|"
    "DISPLAY environment variable is missing|Failed to (connect to display|create context|"
    "create window|detect any supported platform|find a suitable|initialize EGL|load|open display)|"
    "GLX extension not found|No GLXFBConfigs returned|Requested OpenGL version|not found";

// An absolute path, or a list of them, of the names that distributions and NVIDIA's installers use.
static const char standard_path[] =
    "^(:*/(usr|local|opt|etc|share|lib|lib32|lib64|lib\\.real|wsl|nvidia|current|tegra|targets|"
    "stubs|compat|cuda(-[1-9][0-9]?(\\.[0-9])?)?|(x86_64|i386|aarch64|sbsa)-linux(-gnu)?|glvnd|"
    "egl_vendor\\.d|10_nvidia\\.json|50_mesa\\.json)?)*:*$";

static const char library_name[] = "^lib(cuda|nvidia-ml|cudart|cufft|cudnn)\\.so[0-9.]*$";

// The part of `text` that `pattern` matches, or a stand-in. An empty text stays empty.
static ferry_message keep(const char *pattern, const char *text) {
    ferry_message kept;
    regex_t regex;
    regmatch_t match;
    FERRY_SET(kept.text, "%s", *text ? not_saved : "");
    if (regcomp(&regex, pattern, REG_EXTENDED) != 0)
        return kept;
    if (regexec(&regex, text, 1, &match, 0) == 0)
        FERRY_SET(kept.text, "%.*s", match.rm_eo - match.rm_so, text + match.rm_so);
    regfree(&regex);
    return kept;
}

static bool is_standard(const char *path) {
    return strcmp(keep(standard_path, path).text, path) == 0;
}

ferry_message doctor_redact_message(const char *message) {
    return keep(gists, message);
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
    const char *name = doctor_file_name(path);
    char kept[DOCTOR_PATH_SIZE];
    FERRY_SET(kept, "%.*s", (int)(name - path), path);
    if (!is_standard(kept))
        FERRY_SET(kept, DOCTOR_FOLDER_STAND_IN "%d)%s/", folder_number(self, path),
                  doctor_is_compat(path) ? "/compat" : "");
    FERRY_APPEND(kept, "%s", keep(library_name, name).text);
    replace(self, copy, DOCTOR_PATH_SIZE, kept);
}

static void redact_variable(redaction *self, doctor_variable *variable) {
    const char *value = variable->value;
    const bool is_path = strstr(variable->name, "__EGL_VENDOR_LIBRARY_") ||
                         (strcmp(variable->name, DOCTOR_CONTAINER_GPUS) == 0 && *value == '/');
    if (strcmp(variable->name, "LD_PRELOAD") == 0)
        variable->value = "libcuda.so";
    else if (is_path && !is_standard(value))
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
            doctor_redact_message(machine->driver_error).text);
    replace(&self, copy->gl_error, sizeof copy->gl_error,
            doctor_redact_message(machine->gl_error).text);
    return self.lost;
}
