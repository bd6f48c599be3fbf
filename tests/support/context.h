// A real GL context for the library's tests, and ways to see what reached it.
#pragma once

#include <ferry.h>
#if FERRY_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#include "display/gl.h"
#include "support/test.h"

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != FERRY_OK)                                                                    \
            fail_msg("%s failed: %s", #call, ferry_last_error());                                  \
    } while (0)

// On that CUDA device or, given -1, on Mesa. It returns only if it succeeds: the test is skipped if
// EGL has no such device, and otherwise fails.
void context_open(int cuda_device);
void context_close(void);

// The same on Mesa, as a group's set-up and tear-down.
int context_set_up(void **state);
int context_tear_down(void **state);

// EGL's loader, unless another has been given.
ferry_proc context_get_proc_address(const char *name);
void context_load_with(ferry_gl_loader loader);

// Begins a frame and fills it with the test pattern for `salt`: by a kernel if
// it is on a device, and by a copy in GL if the channel is backward.
ferry_status fill_frame(ferry_channel *channel, uint32_t salt);

// Fails the test if the view holds another pattern. Gives an error only if CUDA cannot read it.
ferry_status check_view(const ferry_view *view, uint32_t salt);
#define assert_view_holds(view, salt) assert_ok(check_view(view, salt))

// Reading backward views without waiting for them, into memory from allocate_for_reads.
void *allocate_for_reads(const ferry *link, size_t bytes);
void free_for_reads(const ferry *link, void *memory);
ferry_status queue_read(const ferry_view *view, void *memory);
ferry_status await_reads(const ferry *link);

int count_descriptors(void);
