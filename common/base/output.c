#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os.h"
#include "base/say.h"

static const char *reserved[FERRY_MOST_OUTPUTS];
static int reserved_count;

static const char *const advice[] = {
    [ENOENT] = "; create its folder first",
    [EISDIR] = "; name a file inside it",
    [EACCES] = "; choose a place that you may write to",
    [EROFS] = "; choose a place that you may write to",
    [ENOSPC] = "; make room, or write less",
    [EDQUOT] = "; make room, or write less",
    [EFBIG] = "; make room, or write less",
    [EPIPE] = "; the program that was reading has ended",
    [EBADF] = "; it is not open for writing, so redirect it to a file or a pipe",
    [ELOOP] = "; the links form a loop, so name a file",
};

static bool give_up(ferry_output *output, int error) {
    ferry_output_abandon(output);
    const char *cause =
        error == EINTR ? "a signal came while nothing was reading it" : strerror(error);
    const char *fix = (size_t)error < FERRY_COUNT(advice) && advice[error] ? advice[error] : "";
    if (strcmp(output->path, "-") == 0)
        return FERRY_FAIL("cannot write to standard output: %s%s", cause, fix);
    return FERRY_FAIL("cannot write \"%s\": %s%s", output->path, cause, fix);
}

void ferry_output_reserve(const char *path) {
    if (reserved_count < FERRY_MOST_OUTPUTS)
        reserved[reserved_count++] = path;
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

// It takes the permissions of the file that it will replace, or those of any new file.
static bool open_temporary(ferry_output *output, const struct stat *replaced) {
    int descriptor = -1;
    if (ferry_path_beside(output->temporary, output->target, ".ferry-XXXXXX")) {
        ferry_remove_if_killed(output->temporary);
        descriptor = mkostemp(output->temporary, O_CLOEXEC);
    }
    const mode_t mask = umask(0);
    umask(mask);
    if (descriptor < 0)
        output->temporary[0] = '\0';
    else // Some file systems have no permissions to set, and the contents matter more.
        (void)fchmod(descriptor, replaced ? replaced->st_mode & 0777 : 0666 & ~mask);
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
    return open_temporary(output, place.exists ? &place.status : NULL);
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
    for (int i = 0; !taken && i < reserved_count; i++)
        taken = ferry_output_same(reserved[i], path);
    return taken;
}

void ferry_output_new_picture_name(const char *stem, char path[PATH_MAX]) {
    int number = 0;
    do
        snprintf(path, PATH_MAX, "%s-%03d.png", stem, ++number);
    while (is_taken(path));
}

bool ferry_output_open_new_picture(ferry_output *output, const char *stem) {
    *output = (ferry_output){.path = output->target, .stem = stem};
    ferry_output_new_picture_name(stem, output->target);
    return open_temporary(output, NULL);
}

// Creating a file with O_EXCL is atomic on every file system, so two runs never get one name. The
// empty file holds the name until the picture is renamed over it.
static bool claim_picture_name(ferry_output *output) {
    int holder = -1;
    do {
        ferry_output_new_picture_name(output->stem, output->target);
        holder = open(output->target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (holder < 0 && errno == EEXIST);
    return holder >= 0 && close(holder) == 0;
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

bool ferry_output_commit(ferry_output *output) {
    if (!ferry_output_healthy(output))
        return false;
    if (!output->temporary[0])
        return close_file(output) || give_up(output, errno);
    if (fsync(output->descriptor) != 0 || !close_file(output) ||
        (output->stem && !claim_picture_name(output)))
        return give_up(output, errno);
    if (rename(output->temporary, output->target) != 0) {
        const int error = errno;
        if (output->stem)
            unlink(output->target);
        return give_up(output, error);
    }
    ferry_remove_if_killed(NULL);
    output->temporary[0] = '\0';
    return true;
}

bool ferry_output_flush_standard(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || give_up(&(ferry_output){.path = "-"}, errno);
}

void ferry_output_abandon(ferry_output *output) {
    close_file(output);
    if (output->temporary[0])
        unlink(output->temporary);
    ferry_remove_if_killed(NULL);
    output->temporary[0] = '\0';
}
