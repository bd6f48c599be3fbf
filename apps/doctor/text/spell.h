// Keeping other people's text mere text: a GPU's name or a path may hold anything.
#pragma once

#include <stddef.h>

enum {
    DOCTOR_SPELLED_SIZE = 16 * 1024
};

typedef struct doctor_spelled {
    char text[DOCTOR_SPELLED_SIZE];
} doctor_spelled;

// Spells out, as \x1b, whatever a terminal would obey or could not show.
doctor_spelled doctor_printable(const char *text);

// Spells out only the bytes that are not UTF-8, and keeps to whole characters within `size`.
doctor_spelled doctor_valid_utf8(const char *text, size_t size);

// As one printable word of a shell command. A leading "~/" keeps its meaning.
doctor_spelled doctor_shell_word(const char *text);

// The columns that printable text takes on a terminal.
int doctor_columns(const char *text, size_t length);
