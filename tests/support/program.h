// Running the programs as a user would, each test in an empty folder of its own.
#pragma once

#include <cjson/cJSON.h>

#include "support/test.h"

int enter_empty_folder(void **state);
int leave_folder(void **state);
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_empty_folder, leave_folder)

// Runs a shell command, and fails the test unless it exits with `status`. The command may use
//     await CONDITION   which waits, for up to a minute, until the condition holds.
void run_expecting(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define run_ok(...) run_expecting(0, __VA_ARGS__)

// Goes before a command, to have Mesa give it GL 3.3 with no compute shaders.
#define ON_PLAIN_GL                                                                                \
    "MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 "                                 \
    "MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader "

// Goes before a command, to hold its GL calls to the rules of support/strict_gl.c.
#define ON_STRICT_GL "LD_PRELOAD=\"$LD_PRELOAD libstrict_gl.so\" "

// What the last command wrote to standard output and to standard error.
const char *printed(void);
const char *said(void);

// A file's contents, with a 0 after them. They last until the test ends.
const char *read_file(const char *path, size_t *size);

void write_file(const char *path, const char *text);

// The report lasts until the test ends. The getters fail the test if the key has another type.
const cJSON *read_report(const char *path);
const char *report_text(const cJSON *report, const char *key);
double report_number(const cJSON *report, const char *key);

double first_in_npy(const char *path);

typedef struct picture {
    int width;
    int height;
    const uint8_t *rgb; // top row first
} picture;

picture read_png(const char *path);

// In decibels; infinite for equal pictures.
double psnr(const char *first_path, const char *second_path);
