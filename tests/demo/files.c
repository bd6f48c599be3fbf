// The files that a demo writes: their formats, and what a failure or an interruption leaves.
#include "support/program.h"

TEST(a_screenshot_shows_step_n_the_right_way_up) {
    run_ok("card --headless --window 5x6 --frames 9 --seed 200 --screenshot 'a b%%s.png'");
    const picture shot = read_png("a b%s.png");
    assert_int_equal(shot.width, 5);
    assert_int_equal(shot.height, 6);
    assert_memory_equal(shot.rgb, ((const uint8_t[]){9, 200, 0}), 3);
    assert_memory_equal(&shot.rgb[3 * 5 * 6 - 3], ((const uint8_t[]){0, 0, 0}), 3);
}

TEST(zero_frames_leave_the_initial_state_and_no_timings) {
    run_ok("card --headless --frames 0 --screenshot a.png --report r.json");
    assert_int_equal(read_png("a.png").rgb[0], 0);
    assert_true(cJSON_IsNull(cJSON_GetObjectItem(read_report("r.json"), "step_ms")));
}

TEST(a_dump_is_a_numpy_file) {
    run_ok("card --draw none --frames 6 --dt 0.25 --dump state.npy");
    size_t size = 0;
    const char *file = read_file("state.npy", &size);
    assert_int_equal(size, 128 + 8);
    assert_memory_equal(file, "\x93NUMPY\x01\x00\x76\x00", 10);
    assert_contains(file + 10, "{'descr': '<f4', 'fortran_order': False, 'shape': (2, ), }");
    assert_int_equal(file[127], '\n');
    assert_memory_equal(file + 128, ((const float[]){6, 1.5F}), 8);
}

TEST(a_recording_has_every_frame) {
    run_ok("card --headless --window 3x4 --frames 255 --dt 1/30 --seed 0 --record - >clip.y4m");
    static const char header[] = "YUV4MPEG2 W3 H4 F30:1 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n";
    static const uint8_t red_over_black[] = {'F', 'R', 'A', 'M', 'E', '\n', 81,  81, 81,
                                             81,  81,  81,  16,  16,  16,   16,  16, 16,
                                             90,  90,  128, 128, 240, 240,  128, 128};
    size_t size = 0;
    const char *file = read_file("clip.y4m", &size);
    assert_memory_equal(file, header, strlen(header));
    assert_int_equal(size, strlen(header) + 255 * sizeof red_over_black);
    assert_memory_equal(file + size - sizeof red_over_black, red_over_black, sizeof red_over_black);
}

TEST(a_report_has_the_promised_keys) {
    run_ok("card --headless --frames 3 --report r.json");
    const cJSON *report = read_report("r.json");
    assert_string_equal(report_text(report, "route"), "cpu");
    assert_string_equal(report_text(report, "draw"), "display");
    assert_string_equal(report_text(report, "compute"), "CPU");
    assert_contains(said(), report_text(report, "display"));
    assert_between(report_number(report, "frames"), 3, 3);
    assert_between(report_number(report, "bytes_per_frame"), 8, 8);
    assert_between(report_number(report, "step_ms"), 0, report_number(report, "frame_ms"));
}

TEST(a_path_that_cannot_be_written_is_refused_before_the_run) {
    run_expecting(1, "card --draw none --frames 1e12 --dump missing/state.npy");
    assert_contains(said(), "create its folder");
    run_expecting(1, "card --draw none --frames 1e12 --report .");
    assert_contains(said(), "directory");
}

TEST(a_failed_write_keeps_the_old_file_and_the_other_outputs) {
    run_expecting(1, "echo old >clip.y4m; ulimit -f 2000;"
                     "card --headless --window 320x240 --frames 99 --record clip.y4m --dump d.npy");
    assert_contains(said(), "cannot write \"clip.y4m\"");
    run_ok("ls -A; cat clip.y4m");
    assert_string_equal(printed(), "clip.y4m\nd.npy\nold\n");
    run_expecting(1, "card --headless --frames 1 --screenshot /dev/full");
    assert_contains(said(), "No space left");
}

TEST(a_reader_that_goes_away_ends_the_run) {
    run_ok("{ card --headless --frames 1e12 --record -; echo $? >status; } | head -c 9");
    assert_string_equal(read_file("status", NULL), "1\n");
    assert_contains(said(), "Broken pipe");
}

TEST(links_permissions_and_pipes_survive) {
    run_ok("echo old >real.json; chmod 640 real.json; ln -s real.json link.json; mkfifo pipe;"
           "cat pipe >piped.npy & card --draw none --report link.json --dump pipe && wait &&"
           "test -L link.json -a -p pipe -a -s piped.npy && stat -c %%a real.json");
    assert_string_equal(printed(), "640\n");
    assert_string_equal(report_text(read_report("real.json"), "draw"), "none");
}

TEST(a_link_to_a_new_file_is_followed_and_a_log_is_added_to) {
    run_ok("mkdir in; ln -s new.npy in/link.npy; echo earlier >log;"
           "card --draw none --dump in/link.npy --report /dev/stderr 2>>log && test -s in/new.npy");
    assert_contains(read_file("log", NULL), "earlier\n");
    assert_contains(read_file("log", NULL), "\"step_ms\"");
}

TEST(video_is_not_poured_into_a_terminal) {
    run_expecting(2, "script -qec 'card --headless --record -' /dev/null");
    assert_contains(printed(), "binary data");
}

TEST(ctrl_c_keeps_what_was_written) {
    run_expecting(130, "card --headless --window 4x4 --frames 1e12 --record c.y4m --report r.json &"
                       "await 'test -n \"$(find . -size +2 -type f)\"'; kill -INT $!; wait $!");
    size_t size = 0;
    const char *clip = read_file("c.y4m", &size);
    const double frames = report_number(read_report("r.json"), "frames");
    assert_int_equal(size, strcspn(clip, "\n") + 1 + (size_t)frames * (6 + 16 + 8));
    run_ok("ls -A");
    assert_string_equal(printed(), "c.y4m\nr.json\n");
}

// The runs are stopped at one moment, and CARD_SLOW draws for long enough that they overlap.
static void save_pictures_together(const char *environment) {
    run_ok(
        "for seed in 1 2 3 4; do"
        "  %s CARD_SLOW=1 card --window 2x2 --seed $seed --frames 1e12 & runs=\"$runs $!\"; done;"
        "for run in $runs; do await \"test \\$(cut -d' ' -f14 /proc/$run/stat) -gt 50\"; done;"
        "kill $runs; wait; ls -A",
        environment);
    assert_string_equal(printed(), "card-001.png\ncard-002.png\ncard-003.png\ncard-004.png\n");
    unsigned seeds = 0;
    for (char name[] = "card-001.png"; name[7] <= '4'; name[7]++) {
        seeds |= 1U << read_png(name).rgb[1];
        assert_contains(said(), name);
    }
    assert_int_equal(seeds, 0x1e);
}

#define ON_DISK(kind) "LD_PRELOAD=\"$LD_PRELOAD libodd_disk.so\" ODD_DISK=" kind " "

TEST(runs_that_end_together_get_a_picture_each) {
    save_pictures_together("");
}

TEST(so_they_do_without_hard_links) {
    save_pictures_together(ON_DISK("linkless"));
}

TEST(a_name_that_is_taken_at_the_last_moment_is_passed_over) {
    run_ok(ON_DISK("contested") "card --headless --window 2x2");
    assert_string_equal(read_file("card-001.png", NULL), "theirs");
    assert_int_equal(read_png("card-002.png").rgb[0], 120);
}

TEST(a_new_picture_keeps_off_the_name_of_another_output) {
    run_ok("card --headless --window 2x2 --dump card-001.png");
    assert_int_equal(read_png("card-002.png").rgb[0], 120);
}

TEST(a_failure_or_a_signal_while_saving_leaves_nothing) {
    run_expecting(1, ON_DISK("broken") "card --headless --window 2x2");
    assert_contains(said(), "cannot write \"card-001.png\"");
    run_expecting(143, ON_DISK("killed") "ferry-bench --route cpu --seconds 0.01 --chart c.svg");
    run_ok("ls -A");
    assert_string_equal(printed(), "");
}

TEST(a_second_signal_ends_a_run_that_is_stuck) {
    run_expecting(143, ON_DISK("stuck") "card --draw none --dump d.npy & await test -e ../stuck;"
                                        "kill $!; sleep 1.5; kill $!; wait $!");
    run_ok("ls -A");
    assert_string_equal(printed(), "");
}

TEST(progress_shows_on_a_terminal_only) {
    run_ok("script -qfc 'echo $$ >pid; exec card --draw none --frames 1e12' screen >/dev/null &"
           "await grep -qs left screen; kill $(cat pid); wait");
    assert_contains(read_file("screen", NULL), " of 1000000000000");
    run_expecting(124, "timeout 1 card --draw none --frames 1e12");
    assert_null(strchr(said(), '\r'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_screenshot_shows_step_n_the_right_way_up),
        IN_FOLDER(zero_frames_leave_the_initial_state_and_no_timings),
        IN_FOLDER(a_dump_is_a_numpy_file),
        IN_FOLDER(a_recording_has_every_frame),
        IN_FOLDER(a_report_has_the_promised_keys),
        IN_FOLDER(a_path_that_cannot_be_written_is_refused_before_the_run),
        IN_FOLDER(a_failed_write_keeps_the_old_file_and_the_other_outputs),
        IN_FOLDER(a_reader_that_goes_away_ends_the_run),
        IN_FOLDER(links_permissions_and_pipes_survive),
        IN_FOLDER(a_link_to_a_new_file_is_followed_and_a_log_is_added_to),
        IN_FOLDER(video_is_not_poured_into_a_terminal),
        IN_FOLDER(ctrl_c_keeps_what_was_written),
        IN_FOLDER(runs_that_end_together_get_a_picture_each),
        IN_FOLDER(so_they_do_without_hard_links),
        IN_FOLDER(a_name_that_is_taken_at_the_last_moment_is_passed_over),
        IN_FOLDER(a_new_picture_keeps_off_the_name_of_another_output),
        IN_FOLDER(a_failure_or_a_signal_while_saving_leaves_nothing),
        IN_FOLDER(a_second_signal_ends_a_run_that_is_stuck),
        IN_FOLDER(progress_shows_on_a_terminal_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
