// What was measured, and the three ways to show it.
#pragma once

#include <ferry.h>
#include <stdio.h>

#include "base/text.h"
#include "plan/routes.h"

enum {
    // The link, the naive copy, each route, and each way of staging but the first.
    BENCH_ROWS = 2 + FERRY_ROUTE_COUNT + (FERRY_STAGING_COUNT - FERRY_STAGING_AUTO - 2),
    BENCH_MOST_SIZES = 4,
    BENCH_MOST_CHANNELS = 8,
};

// Why there is no time.
typedef struct bench_problem {
    const char *reason; // an id for scripts, or NULL if there is no problem
    char why[FERRY_MESSAGE_SIZE];
} bench_problem;

// One row at one size.
typedef struct bench_cell {
    bench_problem problem;
    bool failed;   // the problem was a fault, and not a mere lack of memory
    bool verified; // it was timed, and its frames were right
    double us;     // the median time of a frame, less its drawing
    int delay;     // how many frames the reader was behind
    const char *staging;
} bench_cell;

typedef struct bench_row {
    char name[32];
    ferry_route route; // FERRY_ROUTE_AUTO for the two baselines
    ferry_staging staging;
    const char *note; // why its times are not what its name suggests, or NULL
    bench_problem unavailable;
    bench_cell cells[BENCH_MOST_SIZES];
} bench_row;

// What a frame is, on every row.
typedef struct bench_load {
    bool image;
    int channels; // that share its bytes
    int depth;
    double draw_ms; // for which the drawing thread is then busy
} bench_load;

typedef struct bench_results {
    char compute[FERRY_NAME_SIZE];
    char display[FERRY_NAME_SIZE];
    bool read_in_place;
    bench_load load;
    int size_count;
    size_t sizes[BENCH_MOST_SIZES];
    int row_count;
    bench_row rows[BENCH_ROWS]; // the first is the link
} bench_results;

// NaN where there is no time, the frames were wrong, or drawing has hidden the copy.
double bench_gb_per_s(const bench_results *results, const bench_row *row, int size);

const char *bench_reading_label(const bench_results *results); // "copies each frame whole"
ferry_message bench_size_label(size_t bytes);                  // "16 MiB"
ferry_message bench_number_label(double number); // three figures or more, and no exponent

void bench_print_table(const bench_results *results, FILE *file);
void bench_print_json(const bench_results *results, FILE *file);
void bench_print_chart(const bench_results *results, FILE *file);
