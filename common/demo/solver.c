#include "demo/solver.h"

#include <math.h>

double demo_relative_error(const float *values, const float *reference, size_t count) {
    double error_squared = 0, norm_squared = 0;
    for (size_t i = 0; i < count; i++) {
        const double expected = (double)reference[i], difference = (double)values[i] - expected;
        error_squared += difference * difference;
        norm_squared += expected * expected;
    }
    return error_squared == 0 ? 0 : sqrt(error_squared / norm_squared);
}

bool demo_copy_frame(const demo_solver *solver, void *self, const demo_frame *frame, void *copy) {
    if (frame->device->on_gpu)
        return compute_copy(frame->device, copy, frame->data, frame->bytes);
    return solver->step(self, 0, &(demo_frame){copy, frame->bytes, .room = frame->bytes});
}

const char *demo_verdict_name(demo_verdict verdict) {
    static const char *const names[] = {"sound", "doubtful", "meaningless", "unchecked"};
    return names[verdict];
}

demo_verdict demo_verdict_of(double error, double doubtful, double meaningless) {
    if (error <= doubtful)
        return DEMO_SOUND;
    return error <= meaningless ? DEMO_DOUBTFUL : DEMO_MEANINGLESS;
}

// It has no early exit, so that it is vectorised.
static bool all_finite(const float *values, size_t count) {
    int bad = 0;
    for (size_t i = 0; i < count; i++)
        bad |= !isfinite(values[i]);
    return !bad;
}

// A state can be gigabytes, so it comes to the host a part at a time.
demo_verdict demo_check_finite(const compute_device *device, const void *floats, size_t bytes) {
    const size_t most = (size_t)4 << 20U;
    compute_device host = compute_cpu();
    float *part = compute_allocate(&host, most);
    demo_verdict verdict = part ? DEMO_SOUND : DEMO_UNCHECKED;
    for (size_t done = 0; done < bytes && verdict == DEMO_SOUND; done += most) {
        const size_t size = bytes - done < most ? bytes - done : most;
        if (!compute_copy(device, part, (const char *)floats + done, size))
            verdict = DEMO_UNCHECKED;
        else if (!all_finite(part, size / sizeof *part))
            verdict = DEMO_MEANINGLESS;
    }
    compute_close(&host);
    if (verdict == DEMO_MEANINGLESS)
        ferry_say("the result is meaningless: the state holds NaN or infinity; try a smaller --dt, "
                  "or settings nearer to the defaults");
    return verdict;
}
