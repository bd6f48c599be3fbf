// Where an output's path leads, however it is spelled.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct ferry_place {
    int named_descriptor; // for "-", /dev/fd/N and their like, or -1
    int descriptor;       // that one, or else the standard stream that is open on the file, or -1
    bool replaceable;     // a file that can be written under another name and renamed
    bool exists;
    struct stat status;    // of the file or, if it does not exist, of its folder
    char target[PATH_MAX]; // absolute, and at the end of any symbolic links
} ferry_place;

// Sets errno on failure.
bool ferry_place_find(const char *path, ferry_place *place);

// Whether what is written to one would spoil what is written to the other.
bool ferry_places_clash(const ferry_place *first, const ferry_place *second);

// Fills each closed standard stream with one that refuses writes, so that no file takes its number.
void ferry_place_secure_standard_streams(void);

// From here on only "-" leads to standard output, and what is printed goes to standard error.
void ferry_place_divert_printing(void);

// The length of the part before the file's own name, with its slash.
int ferry_folder_length(const char *path);

// Joins the first `length` bytes of `folder` to `name`, or fails with ENAMETOOLONG.
bool ferry_join_path(char path[PATH_MAX], const char *folder, int length, const char *name);
