// Parameter tables. One table drives a set of flags, their range checks, their --help and the
// panel's sliders.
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

// A place in the picture, from its middle. Its longer side is 1 long, and y is up.
typedef struct demo_point {
    float x;
    float y;
} demo_point;

static inline bool demo_extents_equal(demo_extent first, demo_extent second) {
    return first.width == second.width && first.height == second.height;
}

static inline bool demo_extent_is_empty(demo_extent size) {
    return size.width == 0 || size.height == 0;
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

// What it takes to change a parameter in mid-run. Only the first may change the frame's shape.
typedef enum demo_effect {
    DEMO_RESTARTS,
    DEMO_TUNES,    // the solver's `tune`, and the painter's
    DEMO_REPAINTS, // the painter's alone
} demo_effect;

typedef struct demo_param {
    const char *name; // without the dashes
    demo_param_kind kind;
    uint32_t offset;
    const char *value;   // what --help shows after the flag
    const char *initial; // as it would be typed; NULL leaves the field as it is
    double min;
    double max;
    const char *help;
    demo_effect effect;
    // Why the other fields leave this one with no effect, or NULL. The function is optional.
    const char *(*idle)(const void *fields);
} demo_param;

// A table, and the struct that it describes.
typedef struct demo_param_set {
    const demo_param *params;
    void *fields;
    uint64_t *given; // optional: a bit for each parameter that the user has set
} demo_param_set;

// Sets the initial values, then those in `argv`, as "--name value" or "--name=value".
bool demo_params_parse(const demo_param_set *sets, size_t set_count, int argc, char *const *argv);

static inline uint64_t demo_param_bit(const demo_param *params, const demo_param *param) {
    return UINT64_C(1) << (unsigned)(param - params);
}

// These two leave alone what the user has set. One goes back to the initial values. The other takes
// those in `flags`, which is NULL or reads "--name=value --name=value" and holds no text.
bool demo_params_reset(demo_param_set table);
bool demo_params_suggest(demo_param_set table, const char *flags);

// Says which of the user's flags have no effect.
void demo_params_warn_of_idle(demo_param_set table);

// A number, a switch or the index of a choice; NaN for the other kinds. `put` clamps to the range.
double demo_param_get(const demo_param *param, const void *fields);
void demo_param_put(const demo_param *param, void *fields, double value);

typedef struct demo_choice {
    char text[32];
} demo_choice;

// Empty past the last.
demo_choice demo_param_choice(const demo_param *param, int index);

void demo_params_print_help(const demo_param *params);
