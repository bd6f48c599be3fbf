// Messages for people, on standard error.
#pragma once

#include <stdbool.h>

#include "base/samples.h"
#include "base/text.h"

// Sets the name that begins each message.
void ferry_say_as(const char *program);

// Prints one line. Control characters, which a file name may hold, are spelled out.
void ferry_say(const char *format, ...) FERRY_PRINTF(1);

// The last line that was printed, without the name.
const char *ferry_last_said(void);

#define FERRY_FAIL(...) (ferry_say(__VA_ARGS__), false)

// Says why the GPU is lost, the first time only: each call after that fails too. Returns false.
bool ferry_fail_lost(const char *message);

// Keeps a line of progress up to date, on a terminal only and once a task has proved slow.
void ferry_progress(const char *task, int64_t done, int64_t total);
void ferry_progress_end(void);
