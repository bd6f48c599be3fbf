#include "demo/say.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const char *program_name = "ferry";
static char last_said[8192];

static struct {
    bool running;
    bool on_screen;
    double started;
    double next_update;
} progress;

double demo_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void erase_progress(void) {
    if (progress.on_screen)
        fputs("\r\033[K", stderr);
    progress.on_screen = false;
}

void demo_say_as(const char *program) {
    program_name = program;
    // One write for each line, so that lines stay whole when programs share a log.
    static char line[BUFSIZ];
    setvbuf(stderr, line, _IOLBF, sizeof line);
}

void demo_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_said, sizeof last_said, format, arguments);
    va_end(arguments);

    erase_progress();
    fprintf(stderr, "%s: ", program_name);
    for (const unsigned char *byte = (const unsigned char *)last_said; *byte; byte++)
        fprintf(stderr, iscntrl(*byte) ? "\\x%02x" : "%c", *byte);
    fputc('\n', stderr);
}

const char *demo_last_said(void) {
    return last_said;
}

void demo_progress(const char *task, int64_t done, int64_t total) {
    const double now = demo_now();
    if (!progress.running) {
        progress.running = true;
        progress.started = now;
        progress.next_update = now + 0.5;
    }
    if (now < progress.next_update || done == 0)
        return;
    progress.next_update = now + 0.2;
    if (!isatty(STDERR_FILENO))
        return;
    const double share = (double)done / (double)total;
    fprintf(stderr, "\r%s %lld of %lld, %.0f%%, %.0f s left\033[K", task, (long long)done,
            (long long)total, 100 * share, (now - progress.started) * (1 / share - 1));
    fflush(stderr);
    progress.on_screen = true;
}

void demo_progress_end(void) {
    erase_progress();
    fflush(stderr);
    progress.running = false;
}

bool demo_fail_lost(const char *message) {
    static bool said;
    if (!said)
        demo_say("%s", message);
    said = true;
    return false;
}
