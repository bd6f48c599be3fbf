#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/place.h"
#include "base/say.h"

static const char *reserved[FERRY_MOST_OUTPUTS];

static const char *advice(int error) {
    switch (error) {
    case ENOENT:
        return "; create its folder first";
    case EISDIR:
        return "; name a file inside it";
    case EACCES:
    case EROFS:
        return "; choose a place that you may write to";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "; make room, or write less";
    case EPIPE:
        return "; the program that was reading has ended";
    case EBADF:
        return "; it is not open for writing, so redirect it to a file or a pipe";
    case ELOOP:
        return "; the links form a loop, so name a file";
    default:
        return "";
    }
}

static bool give_up(ferry_output *output, int error) {
    ferry_output_abandon(output);
    const char *cause =
        error == EINTR ? "a signal came while nothing was reading it" : strerror(error);
    if (strcmp(output->path, "-") == 0)
        return FERRY_FAIL("cannot write to standard output: %s%s", cause, advice(error));
    return FERRY_FAIL("cannot write \"%s\": %s%s", output->path, cause, advice(error));
}

void ferry_output_survive_failures(void) {
    ferry_place_secure_standard_streams();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void ferry_output_reserve(const char *path) {
    size_t free_slot = 0;
    while (free_slot + 1 < FERRY_MOST_OUTPUTS && reserved[free_slot])
        free_slot++;
    reserved[free_slot] = path;
    if (ferry_output_same(path, "-"))
        ferry_place_divert_printing();
}

// ---- Opening ------------------------------------------------------------------------------------

// Nothing is written after a failure, which would leave a gap.
static ssize_t write_bytes(void *cookie, const char *bytes, size_t count) {
    ferry_output *output = cookie;
    if (!output->error && !ferry_write(output->descriptor, bytes, count))
        output->error = errno;
    return output->error ? 0 : (ssize_t)count;
}

static int close_descriptor(void *cookie) {
    return close(((ferry_output *)cookie)->descriptor);
}

static bool attach(ferry_output *output, int descriptor) {
    if (descriptor < 0)
        return give_up(output, errno);
    output->descriptor = descriptor;
    output->file = fopencookie(
        output, "w", (cookie_io_functions_t){.write = write_bytes, .close = close_descriptor});
    if (!output->file)
        close(descriptor);
    return output->file || give_up(output, ENOMEM);
}

static mode_t default_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_temporary(ferry_output *output, mode_t mode) {
    int descriptor = -1;
    if (ferry_join_path(output->temporary, output->target, ferry_folder_length(output->target),
                        ".ferry-XXXXXX")) {
        ferry_remove_if_killed(output->temporary);
        descriptor = mkostemp(output->temporary, O_CLOEXEC);
    }
    if (descriptor < 0)
        output->temporary[0] = '\0';
    else // Some file systems have no permissions to set, and the contents matter more.
        (void)fchmod(descriptor, mode);
    return attach(output, descriptor);
}

static bool find_writable(const char *path, ferry_place *place) {
    return ferry_place_find(path, place) &&
           (place->descriptor >= 0 || !place->exists || access(place->target, W_OK) == 0);
}

bool ferry_output_open(ferry_output *output, const char *path) {
    *output = (ferry_output){.path = path};
    ferry_place place;
    if (!find_writable(path, &place))
        return give_up(output, errno);
    if (place.descriptor >= 0)
        return attach(output, fcntl(place.descriptor, F_DUPFD_CLOEXEC, 0));
    if (!place.replaceable)
        return attach(output, ferry_open_stream(place.target));
    memcpy(output->target, place.target, sizeof output->target);
    return open_temporary(output, place.exists ? place.status.st_mode & 0777 : default_mode());
}

bool ferry_output_check(const char *path) {
    ferry_output output = {.path = path};
    ferry_place place;
    if (!find_writable(path, &place))
        return give_up(&output, errno);
    // Opening and closing a pipe would tell its reader that the data has ended.
    if (!place.replaceable)
        return true;
    const bool opened = ferry_output_open(&output, path);
    ferry_output_abandon(&output);
    return opened;
}

// ---- Numbered pictures --------------------------------------------------------------------------

static bool is_taken(const char *path) {
    struct stat status;
    bool taken = lstat(path, &status) == 0;
    for (size_t i = 0; !taken && i < FERRY_MOST_OUTPUTS && reserved[i]; i++)
        taken = ferry_output_same(reserved[i], path);
    return taken;
}

static void next_picture_name(const char *stem, int *number, char path[PATH_MAX]) {
    do
        snprintf(path, PATH_MAX, "%s-%03d.png", stem, ++*number);
    while (is_taken(path));
}

void ferry_output_new_picture_name(const char *stem, char path[PATH_MAX]) {
    next_picture_name(stem, &(int){0}, path);
}

bool ferry_output_open_new_picture(ferry_output *output, const char *stem) {
    *output = (ferry_output){.path = output->target, .stem = stem};
    ferry_output_new_picture_name(stem, output->target);
    return open_temporary(output, default_mode());
}

// Renames, but fails with EEXIST rather than replace a file.
static bool rename_exclusively(const char *from, const char *to) {
    if (link(from, to) == 0) {
        unlink(from);
        return true;
    }
    // FAT and many shared folders have no hard links. There an empty file holds the name, for the
    // one call that puts the finished file in its place.
    const int holder = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (holder < 0)
        return false;
    close(holder);
    if (rename(from, to) == 0)
        return true;
    const int error = errno;
    unlink(to);
    errno = error;
    return false;
}

static bool claim_picture_name(ferry_output *output) {
    for (int number = 0;;) {
        next_picture_name(output->stem, &number, output->target);
        if (rename_exclusively(output->temporary, output->target))
            return true;
        if (errno != EEXIST)
            return false;
    }
}

// ---- Closing ------------------------------------------------------------------------------------

bool ferry_output_healthy(ferry_output *output) {
    if (!output->file)
        return false;
    fflush(output->file);
    return !output->error || give_up(output, output->error);
}

static bool close_file(ferry_output *output) {
    FILE *file = output->file;
    output->file = NULL;
    return !file || fclose(file) == 0;
}

static void forget_temporary(ferry_output *output) {
    ferry_remove_if_killed(NULL);
    output->temporary[0] = '\0';
}

bool ferry_output_commit(ferry_output *output) {
    if (!ferry_output_healthy(output))
        return false;
    if (!output->temporary[0])
        return close_file(output) || give_up(output, errno);
    if (fsync(output->descriptor) != 0 || !close_file(output) ||
        !(output->stem ? claim_picture_name(output)
                       : rename(output->temporary, output->target) == 0))
        return give_up(output, errno);
    forget_temporary(output);
    return true;
}

bool ferry_output_flush_standard(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || give_up(&(ferry_output){.path = "-"}, errno);
}

void ferry_output_abandon(ferry_output *output) {
    close_file(output);
    if (output->temporary[0])
        unlink(output->temporary);
    forget_temporary(output);
}
