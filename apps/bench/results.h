// What was measured, and the three ways to show it.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/text.h"

enum {
    BENCH_MOST_ROWS = 8,
    BENCH_MOST_SIZES = 4,
};

typedef struct bench_cell {
    char failure[FERRY_MESSAGE_SIZE]; // why there is no time; empty if there is one
    bool faulty;                      // and that was not for want of memory
    double us;                        // the median, a frame
    bool verified;
    int delay;
    const char *staging;
} bench_cell;

typedef struct bench_row {
    const char *name;
    bool baseline;
    const char *note;                     // why its times are not what its name suggests, or NULL
    char unavailable[FERRY_MESSAGE_SIZE]; // why the machine lacks it; empty if it was tried
    bench_cell cells[BENCH_MOST_SIZES];
} bench_row;

typedef struct bench_results {
    char compute[FERRY_NAME_SIZE];
    char display[FERRY_NAME_SIZE];
    bool read_in_place;
    int depth;

    int size_count;
    size_t sizes[BENCH_MOST_SIZES];
    int row_count;
    bench_row rows[BENCH_MOST_ROWS]; // the first is the link
} bench_results;

static inline bool bench_was_timed(const bench_row *row, int size) {
    return !row->unavailable[0] && !row->cells[size].failure[0];
}

static inline const char *bench_reading(const bench_results *results) {
    return results->read_in_place ? "reads two words of each frame, in place"
                                  : "copies each frame whole";
}

// Both are NaN where there is no time, or the frames were wrong.
double bench_gb_per_s(const bench_results *results, const bench_row *row, int size);
double bench_share_of_link(const bench_results *results, const bench_row *row, int size);

typedef struct bench_label {
    char text[32];
} bench_label;

bench_label bench_size_label(size_t bytes);    // "16 MiB"
bench_label bench_number_label(double number); // three figures or more, and no exponent

void bench_print_table(const bench_results *results, FILE *file);
bool bench_print_json(const bench_results *results, FILE *file);
void bench_print_chart(const bench_results *results, FILE *file);
