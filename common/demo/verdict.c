#include "demo/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "demo/compute/processor.h"
#include "demo/say.h"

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
demo_verdict demo_check_finite(const void *floats, size_t bytes, ferry_stream stream) {
    const size_t most = (size_t)4 << 20U;
    float *part = demo_processor_cpu.allocate(most);
    demo_verdict verdict = part ? DEMO_SOUND : DEMO_UNCHECKED;
    for (size_t done = 0; done < bytes && verdict == DEMO_SOUND; done += most) {
        const size_t size = bytes - done < most ? bytes - done : most;
        if (!demo_processor_of(stream)->copy(part, (const char *)floats + done, size, stream))
            verdict = DEMO_UNCHECKED;
        else if (!all_finite(part, size / sizeof *part))
            verdict = DEMO_MEANINGLESS;
    }
    free(part);
    if (verdict == DEMO_MEANINGLESS)
        demo_say("the result is meaningless: the state holds NaN or infinity; try a smaller --dt, "
                 "or settings nearer to the defaults");
    return verdict;
}
