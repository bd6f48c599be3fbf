#include "demo/demo.h"

#include <stdlib.h>

#include "demo/display/loss.h"
#include "demo/interrupt.h"
#include "demo/run.h"

enum {
    EXIT_SIGNAL_BASE = 128,
};

static bool perform(demo_run *run) {
    const demo_quality asked = run->options.quality;
    if (!demo_run_set_quality(run, asked == DEMO_QUALITY_AUTO ? DEMO_QUALITY_HIGH : asked))
        return false;
    demo_params_warn_of_idle(
        (demo_param_set){run->demo->params, run->settings, &run->options.given});
    if (!demo_options_can_write_files(&run->options))
        return false;
    if ((run->options.draw != DEMO_DRAW_NONE && !demo_run_open_context(run)) ||
        !demo_run_choose(run))
        return false;
    if (demo_options_only_explain(&run->options))
        return demo_output_flush_standard();
    if (!demo_run_suit_machine(run) || !demo_run_create(run))
        return false;
    // Until here there was nothing to save, so Ctrl-C simply killed the program.
    demo_catch_interrupts();
    return demo_run_loop(run) && demo_run_finish(run);
}

static int exit_status(demo_run *run, int argc, char *const *argv) {
    const demo_options *options = &run->options;
    if (!demo_options_parse(run->demo, argc, argv, &run->options, run->settings))
        return DEMO_EXIT_USAGE;
    if (options->help)
        demo_options_print_help(run->demo);
    else if (options->version)
        printf("%s " FERRY_VERSION "%s\n", run->demo->name, FERRY_WITH_CUDA ? "" : " (CPU only)");
    if (options->help || options->version)
        return demo_output_flush_standard() ? EXIT_SUCCESS : EXIT_FAILURE;
    // Quitting is a fair way to end an endless run, but a script must learn that one was cut short.
    if (perform(run) && run->frames >= options->frames)
        return EXIT_SUCCESS;
    return demo_interrupted() ? EXIT_SIGNAL_BASE + demo_interrupted() : EXIT_FAILURE;
}

int demo_main(const demo *self, int argc, char *const *argv) {
    demo_say_as(self->name);
    demo_output_survive_failures();
    demo_run run = {
        .demo = self, .drawing_device = -1, .settings = calloc(1, self->settings_bytes)};
    if (!run.settings) {
        demo_say("out of memory");
        return EXIT_FAILURE;
    }
    run.exit_status = exit_status(&run, argc, argv);
    run.has_ended = true;
    demo_loss_check();
    demo_run_destroy(&run);
    return run.exit_status;
}
