// After the loop. Each file is attempted even if an earlier one failed.
#include <math.h>

#include "demo/report.h"
#include "demo/run.h"
#include "demo/verify.h"

static void summarise(const demo_run *run) {
    if (run->frames < run->options.frames)
        demo_say("stopped after %lld of %lld frames", (long long)run->frames,
                 (long long)run->options.frames);
    const char *plural = run->frames == 1 ? "" : "s";
    const double step_ms = demo_samples_median(&run->stopwatch.step_ms);
    if (run->frame_ms.count > 0)
        demo_say("%lld frame%s; median times: %.4g ms a frame, %.4g ms a step",
                 (long long)run->frames, plural, demo_samples_median(&run->frame_ms), step_ms);
    else if (run->stopwatch.step_ms.count > 0)
        demo_say("%lld frame%s; median time: %.4g ms a step", (long long)run->frames, plural,
                 step_ms);
}

static bool verify(const demo_run *run, const float *state, double *error) {
    if (!demo_verify(run, state, error))
        return false;
    const double limit = fmax(fmax(DEMO_VERIFY_TOLERANCE, run->layout.tolerance),
                              run->layout.rounding_per_step * (double)run->frames);
    const bool passed = *error < limit;
    demo_say("verify %s: the CUDA step's relative L2 error against the CPU step is %.2e, and the "
             "limit is %.2g",
             passed ? "passed" : "FAILED", *error, limit);
    return passed;
}

static bool dump_and_verify(demo_run *run, double *error) {
    const demo_options *options = &run->options;
    float *state = demo_processor_cpu.allocate(run->layout.state_floats * sizeof *state);
    bool succeeded = state && demo_run_resubmit(run, state);
    if (succeeded) {
        if (options->dump)
            succeeded &= demo_save_npy(options->dump, run->layout.dump_shape, state);
        if (options->verify)
            succeeded &= verify(run, state, error);
    }
    demo_processor_cpu.release(state);
    return succeeded;
}

bool demo_run_finish(demo_run *run) {
    const demo_options *options = &run->options;
    summarise(run);
    bool succeeded = true;
    double verify_error = (double)NAN;
    // Its last steps may have been skipped.
    const bool cut_short = run->frames < options->frames && run->solver->skip;
    if (options->record)
        succeeded &= !run->video_failed && demo_video_commit(&run->video);
    if (options->screenshot || run->wants_new_picture)
        succeeded &= (!cut_short || demo_run_resubmit(run, NULL)) &&
                     demo_run_screenshot(run, options->screenshot);
    if (options->dump || options->verify)
        succeeded &= dump_and_verify(run, &verify_error);
    const demo_verdict verdict =
        run->solver->check ? run->solver->check(run->simulation, run->info->stream) : DEMO_SOUND;
    succeeded &= verdict <= DEMO_DOUBTFUL;
    if (options->report)
        succeeded &= ((run->frames == 0 && run->layout.is_heavy) || demo_run_measure(run)) &&
                     demo_report_save(run, verify_error, verdict);
    return succeeded;
}
