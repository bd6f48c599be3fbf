// What a run's last state is worth. docs/demos.md has the rules.
#pragma once

#include <ferry.h>

// From the best to the worst. The last two fail the run.
typedef enum demo_verdict {
    DEMO_SOUND,
    DEMO_DOUBTFUL,
    DEMO_MEANINGLESS,
    DEMO_UNCHECKED, // the state could not be read
} demo_verdict;

// The report's id.
const char *demo_verdict_name(demo_verdict verdict);

// By how far a measure of error has gone. NaN is meaningless.
demo_verdict demo_verdict_of(double error, double doubtful, double meaningless);

// Looks for NaN and infinity in the memory of the stream's processor, and says so if it finds any.
demo_verdict demo_check_finite(const void *floats, size_t bytes, ferry_stream stream);
