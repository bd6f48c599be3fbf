// Messages for people, on standard error.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DEMO_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Sets the name that begins each message.
void demo_say_as(const char *program);

// Prints one line. Control characters, which a file name may hold, are spelled out.
void demo_say(const char *format, ...) DEMO_PRINTF(1);

// The last line that was printed, without the name.
const char *demo_last_said(void);

#define DEMO_FAIL(...) (demo_say(__VA_ARGS__), false)

// Says why the GPU is lost, the first time only: each call after that fails too. Returns false.
bool demo_fail_lost(const char *message);

// Keeps a line of progress up to date, on a terminal only and once a task has proved slow.
void demo_progress(const char *task, int64_t done, int64_t total);
void demo_progress_end(void);

// Seconds on a clock that never jumps.
double demo_now(void);
