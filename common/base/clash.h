// Refusing outputs that would spoil each other. Files are compared by identity, never by name.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ferry_file_flag {
    const char *flag;
    const char *path;
    const char *extension;
    bool binary;
} ferry_file_flag;

// Whether two paths would end up as one file. /dev/null and a terminal may be shared.
bool ferry_output_same(const char *first, const char *second);

// Whether the path is "-", or another spelling of that descriptor.
bool ferry_output_is_standard(const char *path);

// Whether each file is apart from the others and from the messages. If not, says why.
bool ferry_outputs_are_apart(const ferry_file_flag *files, size_t count);

// The same for the one text file of a program that prints its results. Accepts a NULL path.
bool ferry_output_is_apart_from_results(const char *flag, const char *path);
