#include "base/place.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/say.h"

static int standard_output = STDOUT_FILENO;

bool ferry_path_beside(char path[PATH_MAX], const char *file, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%.*s%s", (int)(basename(file) - file), file, name) < PATH_MAX;
}

static bool same_file(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

static bool writes_to(int descriptor, const struct stat *file) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && same_file(&status, file) &&
           (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

// The N of /proc/PID/fd/N, or -1. Such a link stands for a file that a process has open.
static int descriptor_in(const char *target) {
    const bool is_link = fnmatch("/proc/*/fd/[0-9]*", target, 0) == 0;
    char *end = NULL;
    const long number = strtol(basename(target), &end, 10);
    return is_link && !*end && number <= INT_MAX ? (int)number : -1;
}

static bool is_in_own_process(const char *target) {
    char self[PATH_MAX];
    return realpath("/proc/self", self) && strncmp(target, self, strlen(self)) == 0 &&
           target[strlen(self)] == '/';
}

// A descriptor by which the shell sends something to the file, as with ">log" or "3>>log", or -1.
// Renaming would unlink the file from under it, and a second offset would overwrite what it writes.
static int writer_of(const struct stat *file, int named) {
    if (writes_to(standard_output, file))
        return standard_output;
    int found = writes_to(STDERR_FILENO, file) ? STDERR_FILENO : named;
    DIR *all = S_ISREG(file->st_mode) ? opendir("/proc/self/fd") : NULL;
    for (const struct dirent *entry; found < 0 && all && (entry = readdir(all));) {
        const int other = (int)strtol(entry->d_name, NULL, 10), flags = fcntl(other, F_GETFL);
        // After "3<>file" it is being edited in place, and new text would overwrite its start.
        if (writes_to(other, file) && ((flags & O_ACCMODE) == O_WRONLY || (flags & O_APPEND)))
            found = other;
    }
    if (all)
        closedir(all);
    return found;
}

// One link at a time, since realpath fails where the last one dangles. Linux gives up after 40.
static bool follow_links(const char *path, ferry_place *place) {
    char next[PATH_MAX], folder[PATH_MAX], real[PATH_MAX + 1] = "";
    for (int links = 0; links <= 40; links++, path = next) {
        if (!ferry_path_beside(folder, path, ".") || !realpath(folder, real) ||
            stat(real, &place->status) != 0)
            return false;
        FERRY_APPEND(real, "/");
        if (!ferry_path_beside(place->target, real, basename(path)))
            return false;
        char link[PATH_MAX] = "";
        if (descriptor_in(place->target) >= 0 || readlink(place->target, link, PATH_MAX - 1) < 0)
            return true;
        if (!ferry_path_beside(next, link[0] == '/' ? "" : real, link))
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
        place->named_descriptor =
            is_in_own_process(place->target) ? descriptor_in(place->target) : -1;
    }
    const int named = place->named_descriptor;
    if (named >= 0) {
        place->descriptor = named == STDOUT_FILENO ? standard_output : named;
        errno = EBADF;
        if (fstat(place->descriptor, &place->status) != 0 ||
            !writes_to(place->descriptor, &place->status))
            return false;
    } else if (stat(place->target, &place->status) != 0) {
        place->exists = false;
        place->replaceable = true;
        return errno == ENOENT;
    }
    place->descriptor = writer_of(&place->status, place->descriptor);
    place->replaceable =
        place->descriptor < 0 && S_ISREG(place->status.st_mode) && descriptor_in(place->target) < 0;
    errno = EISDIR;
    return !S_ISDIR(place->status.st_mode);
}

// ---- The standard streams -----------------------------------------------------------------------

void ferry_output_survive_failures(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // A file would take a closed stream's number, so fill the gap with one that refuses writes.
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

bool ferry_output_is_standard(const char *path) {
    ferry_place place;
    return strcmp(path, "-") == 0 ||
           (ferry_place_find(path, &place) && place.named_descriptor == STDOUT_FILENO);
}

// ---- Clashes. A path that leads nowhere has none, and ferry_output_check explains it ------------

bool ferry_output_same(const char *first, const char *second) {
    if (ferry_output_is_standard(first) && ferry_output_is_standard(second))
        return true;
    ferry_place one, other;
    if (!ferry_place_find(first, &one) || !ferry_place_find(second, &other) ||
        !same_file(&one.status, &other.status))
        return false;
    if (!one.exists)
        return strcmp(basename(one.target), basename(other.target)) == 0;
    struct stat null;
    return !isatty(one.descriptor) &&
           !(stat("/dev/null", &null) == 0 && same_file(&null, &one.status));
}

static bool is_apart_from_messages(const ferry_file_flag *file) {
    ferry_place place;
    if (!ferry_place_find(file->path, &place))
        return true;
    if (file->binary && isatty(place.descriptor))
        return FERRY_FAIL("--%s would write binary data to the terminal; pipe it to a program, or "
                          "name a file",
                          file->flag);
    // Text may join a log: one that is being appended to, or a batch job's, which is both streams.
    const bool is_log = place.named_descriptor == STDOUT_FILENO ||
                        place.named_descriptor == STDERR_FILENO ||
                        (fcntl(STDERR_FILENO, F_GETFL) & O_APPEND);
    return !ferry_output_same(file->path, "/dev/stderr") || (is_log && !file->binary) ||
           FERRY_FAIL("--%s and standard error both write to \"%s\"; give each its own file",
                      file->flag, file->path);
}

bool ferry_outputs_are_apart(const ferry_file_flag *files, size_t count) {
    for (const ferry_file_flag *file = files; file < files + count; file++) {
        for (const ferry_file_flag *earlier = files; earlier < file; earlier++)
            if (ferry_output_same(earlier->path, file->path))
                return FERRY_FAIL("--%s and --%s both write to \"%s\"; give each its own file",
                                  earlier->flag, file->flag, file->path);
        if (!is_apart_from_messages(file))
            return false;
    }
    return true;
}

bool ferry_output_is_apart_from_results(const char *flag, const char *path) {
    if (path && ferry_output_same(path, "-"))
        return FERRY_FAIL("--%s and the results both write to standard output; give --%s a file of "
                          "its own",
                          flag, flag);
    return !path || is_apart_from_messages(&(ferry_file_flag){flag, path});
}
