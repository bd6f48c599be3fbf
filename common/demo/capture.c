#include "demo/capture.h"

#include <math.h>

#include "base/os.h"

static bool read_canvas(demo_state *state, ferry_picture *picture) {
    return ferry_canvas_read(ferry_display_canvas(state->display), picture) || display_complain();
}

bool demo_capture_open(demo_state *state, demo_video *video) {
    const demo_options *options = state->options;
    char path[FERRY_PATH_SIZE];
    ferry_output_new_picture_name(state->settings.demo->name, path);
    if (options->wants_new_picture && !ferry_output_check(path))
        return false;
    return !options->record ||
           ((ferry_canvas_prepare_to_read(ferry_display_canvas(state->display)) ||
             display_complain()) &&
            demo_video_open(video, options->record, options->window,
                            demo_options_fixed_dt(options)));
}

bool demo_capture_record(demo_state *state, demo_video *video) {
    ferry_picture picture;
    if (!read_canvas(state, &picture))
        return false;
    demo_video_add(video, picture);
    return true;
}

bool demo_capture_screenshot(demo_state *state, const char *path) {
    ferry_picture picture;
    state->is_hurried = false;
    state->covered = 0; // the panel is not in the picture
    return demo_state_draw(state, true) && read_canvas(state, &picture) &&
           demo_save_png(path, state->settings.demo->name, picture);
}

// ---- --verify: the run's steps are taken again on the CPU ---------------------------------------

static bool replay(const demo_state *state, demo_simulation *cpu, float *reference) {
    const demo_solver *solver = cpu->solver;
    const double dt = demo_options_fixed_dt(state->options);
    // The run began by sending its initial state, which may have left a mark, such as foam.
    if (!demo_simulation_begin(cpu) || (!solver->skip && !demo_simulation_step(cpu, 0, 0)))
        return false;
    for (int64_t step = 0; step < state->frames; step++) {
        if (ferry_interrupted())
            return FERRY_FAIL("interrupted, so nothing was verified");
        ferry_progress("CPU step", step, state->frames);
        if (solver->skip)
            solver->skip(cpu->self, dt);
        else if (!demo_simulation_step(cpu, dt, 1))
            return false;
    }
    ferry_progress_end();

    // Only the last frame is made, so only its input is needed.
    const demo_simulation *gpu = state->simulation;
    const size_t input_bytes = ferry_channel_bytes(&state->settings.layout.channels[1]);
    void *input =
        gpu->parts->frame.input ? compute_allocate(&cpu->parts->device, input_bytes) : NULL;
    if (cpu->parts->device.failed ||
        (input && !compute_copy(&gpu->parts->device, input, gpu->parts->frame.input, input_bytes)))
        return false;
    cpu->parts->frame.input = input;
    return demo_simulation_step(cpu, 0, 0) &&
           solver->read(cpu->self, &cpu->parts->frame, reference);
}

static bool verify_state(const demo_state *state, const float *values, double *error) {
    const demo_layout *layout = &state->settings.layout;
    const demo_solver *solver = layout->solver;
    const demo_setup setup = demo_settings_setup(&state->settings);
    demo_simulation *cpu = demo_simulation_create(solver, &setup, compute_cpu(),
                                                  ferry_channel_bytes(layout->channels));
    float *reference =
        cpu ? compute_allocate(&cpu->parts->device, layout->state_floats * sizeof(float)) : NULL;
    bool passed = reference && replay(state, cpu, reference);
    if (passed) {
        const double limit = fmax(solver->tolerance > 0 ? solver->tolerance : 1e-5,
                                  solver->tolerance_per_step * (double)state->frames);
        *error = solver->error ? solver->error(cpu->self, values, reference)
                               : demo_relative_error(values, reference, layout->state_floats);
        passed = *error < limit;
        ferry_say(
            "verify %s: the %s step's relative L2 error against the CPU step is %.2e, and the "
            "limit is %.2g",
            passed ? "passed" : "FAILED", state->ferries.count > 1 ? "split" : "CUDA", *error,
            limit);
    }
    demo_simulation_destroy(cpu);
    return passed;
}

// ---- The end of a run ---------------------------------------------------------------------------

static bool dump_and_verify(demo_state *state, bool verify, double *error) {
    const demo_layout *layout = &state->settings.layout;
    compute_device host = compute_cpu();
    float *values = compute_allocate(&host, layout->state_floats * sizeof *values);
    const bool read = values && demo_state_resubmit(state, values);
    bool succeeded = read;
    if (read && state->options->dump)
        succeeded &= demo_save_npy(state->options->dump, layout->dump_shape, values);
    if (read && verify)
        succeeded &= verify_state(state, values, error);
    compute_close(&host);
    return succeeded;
}

bool demo_capture_results(demo_state *state, bool verify) {
    const demo_options *options = state->options;
    demo_simulation *simulation = state->simulation;
    bool succeeded = true;
    double verify_error = (double)NAN;
    if (options->dump || verify)
        succeeded &= dump_and_verify(state, verify, &verify_error);
    const demo_verdict verdict =
        simulation->solver->check ? simulation->solver->check(simulation->self) : DEMO_SOUND;
    const bool too_slow_to_measure =
        state->frames == 0 && state->settings.layout.cost == DEMO_HEAVY;
    if (options->report)
        succeeded &= (too_slow_to_measure || demo_state_measure(state)) &&
                     demo_report_save(state, verify_error, verdict);
    return succeeded && verdict <= DEMO_DOUBTFUL;
}

bool demo_capture_finish(demo_state *state, demo_video *video) {
    const demo_options *options = state->options;
    bool succeeded = !options->record || ferry_output_commit(&video->output);
    // Its last steps may have been skipped.
    const bool is_stale = state->frames < options->frames && state->simulation->solver->skip;
    if (options->screenshot || options->wants_new_picture)
        succeeded &= (!is_stale || demo_state_resubmit(state, NULL)) &&
                     demo_capture_screenshot(state, options->screenshot);
    return demo_capture_results(state, options->verify) && succeeded;
}
