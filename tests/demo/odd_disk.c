// Preloaded, it gives a program a file system without hard links. ODD_DISK may add a mishap:
//
//     contested  another program takes card-001.png while the picture is being written
//     broken     renaming fails
//     killed     SIGTERM comes while a file is being written
//     stuck      writing a file never ends, and ../stuck says that it has begun
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool disk_is(const char *kind) {
    const char *chosen = getenv("ODD_DISK");
    return chosen && strcmp(chosen, kind) == 0;
}

static void create(const char *path, const char *text) {
    FILE *file = fopen(path, "wx");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        abort();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int link(const char *from, const char *to) {
    (void)from;
    (void)to;
    errno = EPERM;
    return -1;
}

int rename(const char *from, const char *to) {
    errno = EIO;
    return disk_is("broken") ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int fsync(int descriptor) {
    if (disk_is("contested"))
        create("card-001.png", "theirs");
    if (disk_is("killed"))
        raise(SIGTERM);
    if (disk_is("stuck"))
        create("../stuck", "");
    while (disk_is("stuck"))
        pause();
    return fdatasync(descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
