#include "base/place.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40, // as in Linux
};

static int standard_output = STDOUT_FILENO;

int ferry_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

bool ferry_join_path(char path[PATH_MAX], const char *folder, int length, const char *name) {
    if (snprintf(path, PATH_MAX, "%.*s%s", length, folder, name) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool same_file(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

static bool writes_to(int descriptor, const struct stat *file) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && same_file(&status, file) &&
           (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

// Such a link stands for a file that some process has open, whatever name it reads as.
static bool is_descriptor_link(const char *target) {
    return fnmatch("/proc/*/fd/*", target, FNM_PATHNAME) == 0 ||
           fnmatch("/proc/*/task/*/fd/*", target, FNM_PATHNAME) == 0;
}

static int own_descriptor(const char *target) {
    char self[PATH_MAX], *end = NULL;
    if (!is_descriptor_link(target) || !realpath("/proc/self", self) ||
        strncmp(target, self, strlen(self)) != 0 || target[strlen(self)] != '/')
        return -1;
    const char *name = target + ferry_folder_length(target);
    const long number = strtol(name, &end, 10);
    return end > name && !*end && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

// One link at a time, since realpath fails where the last one dangles.
static bool follow_links(const char *path, ferry_place *place) {
    char next[PATH_MAX], folder[PATH_MAX], real[PATH_MAX + 1];
    for (int links = 0; links <= MOST_LINKS; links++, path = next) {
        const int length = ferry_folder_length(path);
        if (!ferry_join_path(folder, path, length, ".") || !realpath(folder, real) ||
            stat(real, &place->status) != 0)
            return false;
        int real_length = (int)strlen(real);
        real[real_length++] = '/';
        if (!ferry_join_path(place->target, real, real_length, path + length))
            return false;
        char link[PATH_MAX] = "";
        if (is_descriptor_link(place->target) || readlink(place->target, link, sizeof link - 1) < 0)
            return true;
        if (!ferry_join_path(next, real, link[0] == '/' ? 0 : real_length, link))
            return false;
    }
    errno = ELOOP;
    return false;
}

bool ferry_place_find(const char *path, ferry_place *place) {
    *place = (ferry_place){.named_descriptor = STDOUT_FILENO, .descriptor = -1, .exists = true};
    if (strcmp(path, "-") != 0) {
        if (!follow_links(path, place))
            return false;
        place->named_descriptor = own_descriptor(place->target);
    }
    const int named = place->named_descriptor;
    if (named >= 0) {
        place->descriptor = named == STDOUT_FILENO ? standard_output : named;
        if (fstat(place->descriptor, &place->status) != 0)
            return false;
        if (!writes_to(place->descriptor, &place->status)) {
            errno = EBADF;
            return false;
        }
    } else {
        struct stat file;
        place->exists = stat(place->target, &file) == 0;
        if (!place->exists) {
            place->replaceable = true;
            return errno == ENOENT;
        }
        place->status = file;
    }
    // Renaming would unlink the file from under the stream, and a second offset would overwrite it.
    if (writes_to(standard_output, &place->status))
        place->descriptor = standard_output;
    else if (writes_to(STDERR_FILENO, &place->status))
        place->descriptor = STDERR_FILENO;
    place->replaceable = place->descriptor < 0 && S_ISREG(place->status.st_mode) &&
                         !is_descriptor_link(place->target);
    errno = EISDIR;
    return !S_ISDIR(place->status.st_mode);
}

bool ferry_places_clash(const ferry_place *first, const ferry_place *second) {
    if (!same_file(&first->status, &second->status))
        return false;
    if (!first->exists)
        return strcmp(first->target + ferry_folder_length(first->target),
                      second->target + ferry_folder_length(second->target)) == 0;
    struct stat null;
    return !isatty(first->descriptor) &&
           !(stat("/dev/null", &null) == 0 && same_file(&null, &first->status));
}

void ferry_place_secure_standard_streams(void) {
    // open takes the lowest number that is free.
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    // After ">log 2>log" each has an offset of its own, and would write over the other.
    struct stat status;
    if (fstat(STDERR_FILENO, &status) == 0 && S_ISREG(status.st_mode) &&
        writes_to(STDOUT_FILENO, &status))
        dup2(STDOUT_FILENO, STDERR_FILENO);
}

void ferry_place_divert_printing(void) {
    const int copy = fcntl(standard_output, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        standard_output = copy;
}
