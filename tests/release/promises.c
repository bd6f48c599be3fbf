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
AT(ferry_desc, device_bytes, 32);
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

_Static_assert(FERRY_OK == 0 && FERRY_ERROR_REFUSED == 3 && FERRY_ERROR_DEVICE_LOST == 7,
               "the statuses have moved");
_Static_assert(FERRY_MESSAGE_ROUTE_FELL_BACK == 1 && FERRY_MESSAGE_STALE_GL_ERROR == 3,
               "the messages have moved");
_Static_assert(FERRY_FORMAT_RGBA8 == 1 && FERRY_FORMAT_RGBA16F == 4 && FERRY_FORMAT_RGBA32F == 7,
               "the formats have moved");

TEST(the_two_forms_of_the_version_agree) {
    char dotted[32];
    snprintf(dotted, sizeof dotted, "%d.%d.%d", FERRY_VERSION_NUMBER / 10000,
             FERRY_VERSION_NUMBER / 100 % 100, FERRY_VERSION_NUMBER % 100);
    assert_string_equal(dotted, FERRY_VERSION);
}

TEST(no_flag_choice_or_json_key_has_gone) {
    run_ok("cd \"$FERRY_SOURCE/tests/release\" && ./list-promises | comm -13 - promises.txt");
    assert_string_equal(printed(), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_forms_of_the_version_agree),
        IN_FOLDER(no_flag_choice_or_json_key_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
