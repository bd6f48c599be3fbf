// What programs and scripts rely on. A release may add to all of this, and may change none of it.
#include <ferry.h>
#include <stdio.h>

#include "support/program.h"

#define AT(type, field, offset)                                                                    \
    _Static_assert(offsetof(type, field) == (offset), #type "." #field " has moved")

#if UINTPTR_MAX == UINT64_MAX
AT(ferry_desc, get_proc_address, 0);
AT(ferry_desc, route, 8);
AT(ferry_desc, device, 16);
AT(ferry_desc, accept_cpu, 24);
AT(ferry_desc, min_free_bytes, 32);
AT(ferry_desc, gpu_obstacle, 40);
AT(ferry_desc, dry_run, 48);
AT(ferry_desc, log, 56);
AT(ferry_desc, user, 64);

AT(ferry_info, route, 0);
AT(ferry_info, staging, 8);
AT(ferry_info, why, 16);
AT(ferry_info, reasons, 24);
AT(ferry_info, compute, 32);
AT(ferry_info, compute_uuid, 40);
AT(ferry_info, display, 48);
AT(ferry_info, display_uuid, 56);
AT(ferry_info, stream, 64);
AT(ferry_info, device, 72);
AT(ferry_info, on_device, 76);
AT(ferry_info, software_gl, 77);

AT(ferry_channel_desc, bytes, 0);
AT(ferry_channel_desc, format, 8);
AT(ferry_channel_desc, width, 12);
AT(ferry_channel_desc, height, 16);
AT(ferry_channel_desc, layers, 20);
AT(ferry_channel_desc, depth, 24);
AT(ferry_channel_desc, backward, 28);

AT(ferry_frame, data, 0);
AT(ferry_frame, bytes, 8);
AT(ferry_frame, stream, 16);
AT(ferry_frame, on_device, 24);
AT(ferry_frame, buffer, 28);
AT(ferry_frame, texture, 32);

AT(ferry_view, buffer, 0);
AT(ferry_view, texture, 4);
AT(ferry_view, bytes, 8);
AT(ferry_view, frame, 16);
AT(ferry_view, data, 24);
AT(ferry_view, stream, 32);
AT(ferry_view, on_device, 40);
#endif

#define IS(name, value) _Static_assert((name) == (value), #name " has changed")

IS(FERRY_OK, 0);
IS(FERRY_ERROR_ARGUMENT, 1);
IS(FERRY_ERROR_STATE, 2);
IS(FERRY_ERROR_REFUSED, 3);
IS(FERRY_ERROR_MEMORY, 4);
IS(FERRY_ERROR_CUDA, 5);
IS(FERRY_ERROR_GL, 6);
IS(FERRY_ERROR_DEVICE_LOST, 7);
IS(FERRY_MESSAGE_ROUTE_FELL_BACK, 1);
IS(FERRY_MESSAGE_GPU_PASSED_OVER, 2);
IS(FERRY_MESSAGE_STALE_GL_ERROR, 3);
IS(FERRY_FORMAT_BUFFER, 0);
IS(FERRY_FORMAT_RGBA8, 1);
IS(FERRY_FORMAT_R16F, 2);
IS(FERRY_FORMAT_RG16F, 3);
IS(FERRY_FORMAT_RGBA16F, 4);
IS(FERRY_FORMAT_R32F, 5);
IS(FERRY_FORMAT_RG32F, 6);
IS(FERRY_FORMAT_RGBA32F, 7);

#define TAKES(result, function, ...)                                                               \
    IS(__builtin_types_compatible_p(__typeof__(function), result(__VA_ARGS__)), 1)

TAKES(int, ferry_version_number, void);
TAKES(const char *, ferry_last_error, void);
TAKES(ferry_status, ferry_open, const ferry_desc *, ferry **);
TAKES(ferry_status, ferry_open_sized, const ferry_desc *, size_t, ferry **);
TAKES(void, ferry_close, ferry *);
TAKES(const ferry_info *, ferry_get_info, const ferry *);
TAKES(ferry_status, ferry_check_request, const char *, const char *);
TAKES(ferry_status, ferry_channel_create, ferry *, const ferry_channel_desc *, ferry_channel **);
TAKES(ferry_status, ferry_channel_create_sized, ferry *, const ferry_channel_desc *, size_t,
      ferry_channel **);
TAKES(void, ferry_channel_destroy, ferry_channel *);
TAKES(int, ferry_channel_depth, const ferry_channel *);
TAKES(ferry_status, ferry_channel_resize, ferry_channel *, size_t);
TAKES(ferry_status, ferry_channel_resize_image, ferry_channel *, int, int);
TAKES(ferry_status, ferry_channel_begin, ferry_channel *, const ferry_frame **);
TAKES(ferry_status, ferry_channel_submit, ferry_channel *);
TAKES(ferry_status, ferry_channel_submit_bytes, ferry_channel *, size_t);
TAKES(ferry_status, ferry_channel_view, ferry_channel *, const ferry_view **);
TAKES(ferry_status, ferry_channel_drain, ferry_channel *, const ferry_view **);

TEST(the_two_forms_of_the_version_agree) {
    char dotted[32];
    snprintf(dotted, sizeof dotted, "%d.%d.%d", FERRY_VERSION_NUMBER / 10000,
             FERRY_VERSION_NUMBER / 100 % 100, FERRY_VERSION_NUMBER % 100);
    assert_string_equal(dotted, FERRY_VERSION);
    assert_int_equal(ferry_version_number(), FERRY_VERSION_NUMBER);
}

TEST(the_flags_keys_and_findings_are_those_on_record) {
    run_ok("cd \"$FERRY_SOURCE/tests/release\" && ./list-promises | diff promises.txt - >&2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_forms_of_the_version_agree),
        IN_FOLDER(the_flags_keys_and_findings_are_those_on_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
