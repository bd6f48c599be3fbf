// Changing the route in mid-run, with the test card on the double.
#include "support/program.h"
#include "support/window.h"

#define CARD "card --window 480x300 --report r.json --dump a.npy "

// The card's state begins with the steps that it has taken since it was made.
static double share_of_steps_kept(void) {
    return first_in_npy("a.npy") / report_number(read_report("r.json"), "frames");
}

// Mesa cannot import the double's memory, so that route is one that fails when it is tried. GL
// reports that as an error, so this run has no debug context.
TEST(the_simulation_carries_on_through_every_gpu_route) {
    run_ok("FERRY_GL_DEBUG=0 CARD_MACHINE=matched " CARD "&" DRIVE_WINDOW
           "settle; await_title 'direct route';"
           "click 122 48; click 195 48; await_title 'peer route';"
           "click 268 48; await_title 'staged route'; xdotool key 1; await_title 'direct route';"
           "xdotool key space 4; await_title 'staged route - paused'; snap 1;" QUIT);
    assert_between(share_of_steps_kept(), 1, 1);
    assert_int_equal(read_png("card-001.png").rgb[0], (int)first_in_npy("a.npy") % 256);
    assert_string_equal(report_text(read_report("r.json"), "route"), "staged");
    assert_contains(said(), "the imported route cannot carry frames");
}

TEST(it_restarts_on_the_cpu_and_again_on_the_gpu) {
    run_ok("CARD_MACHINE=mixed " CARD "--route cpu &" DRIVE_WINDOW "settle; xdotool key 4;"
           "await_title 'GPU., staged route'; click 340 48; await_title 'CPU, cpu route';"
           "xdotool key 4; await_title 'staged route'; settle;" QUIT);
    assert_between(share_of_steps_kept(), 1e-9, 0.999);
    assert_string_equal(report_text(read_report("r.json"), "compute"), "Double \"GPU\"");
}

TEST(a_refused_route_loses_nothing) {
    run_ok("CARD_MACHINE=mixed " CARD "--draw display &" DRIVE_WINDOW
           "click 50 48; xdotool key 3; settle;" QUIT);
    assert_contains(said(), "the direct route needs one GPU");
    assert_contains(said(), "the peer route needs CUDA on the GPU that draws");
    assert_between(share_of_steps_kept(), 1, 1);
    assert_string_equal(report_text(read_report("r.json"), "route"), "staged");
}

TEST(it_works_while_the_gpu_draws_for_another_window) {
    run_ok("CARD_MACHINE=tesla " CARD "&" DRIVE_WINDOW "click 268 48; await_title 'staged route';"
           "click 340 48; await_title 'cpu route'; click 50 48; await_title 'direct route';" QUIT);
    assert_string_equal(report_text(read_report("r.json"), "draw"), "compute");
    assert_string_equal(report_text(read_report("r.json"), "route"), "direct");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_simulation_carries_on_through_every_gpu_route),
        IN_FOLDER(it_restarts_on_the_cpu_and_again_on_the_gpu),
        IN_FOLDER(a_refused_route_loses_nothing),
        IN_FOLDER(it_works_while_the_gpu_draws_for_another_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
