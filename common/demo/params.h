// Parameter tables. One table drives a set of flags, their range checks and their --help.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DEMO_EXIT_USAGE = 2 // the status for a wrong flag, value or input file
};

typedef struct demo_extent {
    int width;
    int height;
} demo_extent;

static inline bool demo_extents_equal(demo_extent first, demo_extent second) {
    return first.width == second.width && first.height == second.height;
}

// Each kind fills a field of the type beside it.
typedef enum demo_param_kind {
    DEMO_SWITCH,       // bool
    DEMO_INTEGER,      // int64_t
    DEMO_POWER_OF_TWO, // int64_t
    DEMO_REAL,         // double
    DEMO_CHOICE,       // int: the index among `value`, which reads "one|two|three"
    DEMO_TEXT,         // const char *
    DEMO_ANY_TEXT,     // const char *, which may be empty
    DEMO_EXTENT,       // demo_extent, written 1280x720
} demo_param_kind;

typedef struct demo_param {
    const char *name; // without the dashes
    demo_param_kind kind;
    size_t offset;
    const char *value;   // what --help shows after the flag
    const char *initial; // as it would be typed; NULL leaves the field as it is
    double min;
    double max;
    const char *help;
    bool live; // the panel can change it with no restart. It must not change the frame's shape
} demo_param;

// A table, and the struct that it describes.
typedef struct demo_param_set {
    const demo_param *params;
    void *fields;
} demo_param_set;

// Sets the initial values, then those in `argv`, as "--name value" or "--name=value".
bool demo_params_parse(const demo_param_set *sets, size_t set_count, int argc, char *const *argv);

// Sets the values in `flags`, which reads "--name=value --name=value" and holds no text. Accepts
// NULL.
bool demo_params_apply(demo_param_set set, const char *flags);

// Sets those in `argv` again, and leaves the rest as they are.
bool demo_params_override(const demo_param_set *sets, size_t set_count, int argc,
                          char *const *argv);

void demo_params_print_help(const demo_param *params);
