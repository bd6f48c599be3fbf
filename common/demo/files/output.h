// Files that appear whole or not at all. Each is written under a temporary name and then renamed,
// so a failure leaves the old file as it was. Pipes, devices and files that the shell has opened
// for the program, "-" among them, are written directly.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#include "demo/files/clash.h"

enum {
    DEMO_MOST_OUTPUTS = 4,
};

// It must not move while it is open.
typedef struct demo_output {
    FILE *file; // NULL when closed
    int descriptor;
    int error; // of the first write that failed
    const char *path;
    const char *stem; // of a picture that takes its number when it is committed
    char target[PATH_MAX];
    char temporary[PATH_MAX]; // empty when writing directly
} demo_output;

// Makes a closed pipe, a closed standard stream or a full quota a failed write, which can be
// reported. Call it before opening anything.
void demo_output_survive_failures(void);

// Finds out now, and not after a long run, whether `path` can be written.
bool demo_output_check(const char *path);

// Keeps numbered pictures off this path and, if it is standard output, whatever a driver prints.
void demo_output_reserve(const char *path);

// The first of STEM-001.png, STEM-002.png and so on that is unused for the moment.
void demo_output_new_picture_name(const char *stem, char path[PATH_MAX]);

bool demo_output_open(demo_output *output, const char *path);

// Committing this output claims the first unused name atomically, and leaves it in `path`.
bool demo_output_open_new_picture(demo_output *output, const char *stem);

// Whether every write so far has succeeded. If not, says why and abandons the output.
bool demo_output_healthy(demo_output *output);

// Closes the file and puts it in place, or abandons it if any write has failed.
bool demo_output_commit(demo_output *output);

// The same for whatever was printed to standard output.
bool demo_output_flush_standard(void);

// Accepts a closed output.
void demo_output_abandon(demo_output *output);
