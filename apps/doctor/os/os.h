// All that the doctor asks of the operating system. A port replaces the files in this folder.
#pragma once

#include "doctor/machine/machine.h"

// ---- Probes in processes of their own -----------------------------------------------------------

typedef struct os_task {
    const char *name;
    void (*run)(void *data);
    void *data;                    // what a task writes outlasts it only in shared memory
    char failure[FERRY_NAME_SIZE]; // how it crashed or hung; empty if it finished
} os_task;

// Zeroed, or NULL.
void *os_shared_memory(size_t bytes);
void os_shared_memory_free(void *memory, size_t bytes);

// Runs the tasks side by side, silenced, and gives each `seconds` at the most.
void os_run_apart(os_task *tasks, int count, double seconds);

// ---- The user's surroundings --------------------------------------------------------------------

void os_read_variables(doctor_variables *variables);

// NULL unsets it.
void os_set_variable(const char *name, const char *value);

// Whether both name one ordinary file. "-" is standard input, or standard output.
bool os_same_file(const char *input, const char *output);

// Of standard output; 0 if that is not a terminal.
int os_terminal_columns(void);

// ---- The system ---------------------------------------------------------------------------------

// Fills in `os`, `cards`, `denied` and the driver's `kernel_module`.
void os_survey(doctor_machine *machine);

// Fills in `libraries`.
void os_list_libraries(doctor_machine *machine);

typedef enum os_library_name {
    OS_CUDA_DRIVER,
    OS_NVML,
} os_library_name;

typedef void (*os_function)(void);

// NULL if it does not load. `error` then says why, unless the library is simply not there.
void *os_library_open(os_library_name name, doctor_loaded *loaded, char error[FERRY_MESSAGE_SIZE]);

// NULL if this version of the library lacks it.
os_function os_library_function(void *library, const char *name);

// Sets table.name to the library's function of that name.
#define OS_BIND(table, library, name)                                                              \
    ((table).name = (__typeof__((table).name))os_library_function(library, #name))

// Whether a function that OS_BIND has set exists, and returns 0 for these arguments.
#define OS_SUCCEEDS(function, ...) ((function) && (function)(__VA_ARGS__) == 0)

// "580.95.05" for libcuda.so.580.95.05; empty if the name has no version.
const char *os_library_version(const char *file);
