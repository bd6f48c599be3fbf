// What the tests of a lost display share, on X11, on Wayland and through readback.
#pragma once

#include "support/program.h"

#define CARD_WITH_FILES                                                                            \
    "card --window 40x30 --seed 9 --record v.y4m --dump d.npy --report r.json --screenshot a.png "

// Goes before a command. mishap.c lists the names.
#define WITH_MISHAP(name) "MISHAP=" name " LD_PRELOAD=\"$LD_PRELOAD libmishap.so\" "

// Until the unfinished video holds some frames.
#define AWAIT_FRAMES "await '[ $(cat .ferry-* 2>/dev/null | grep -ac FRAME) -gt 3 ]';"

// Like `wait $!`, but a program that hangs is killed.
#define AWAIT_END                                                                                  \
    "for _ in $(seq 600); do kill -0 $! 2>/dev/null || break; sleep 0.05; done; kill -KILL $! "    \
    "2>/dev/null; wait $!"

// All four files show the same step, and nothing else is in the folder.
static inline void expect_cards_files(const char *cause) {
    assert_contains(said(), cause);
    const double frames = report_number(read_report("r.json"), "frames");
    assert_true(frames >= 3 && first_in_npy("d.npy") == frames);
    const picture last = read_png("a.png");
    assert_int_equal(last.width, 40);
    assert_int_equal(last.rgb[0], (int)frames % 256);
    assert_int_equal(last.rgb[1], 9);

    size_t bytes = 0;
    const char *video = read_file("v.y4m", &bytes);
    bytes -= (size_t)(strchr(video, '\n') + 1 - video);
    assert_int_equal(bytes, (size_t)frames * (strlen("FRAME\n") + 40 * 30 * 3 / 2));
    run_ok("ls -A");
    assert_string_equal(printed(), "a.png\nd.npy\nr.json\nv.y4m\n");
}
