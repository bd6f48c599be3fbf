// A demo's simulation. The same functions run on the CPU and on a GPU, as the device says.
// One that fails says why with FERRY_FAIL, and returns false.
#pragma once

#include "base/extent.h"
#include "base/say.h"
#include "compute/timer.h"

// How much work a frame may take. In the order of --quality's choices.
typedef enum demo_quality {
    DEMO_QUALITY_LOW,    // for the CPU's drawing
    DEMO_QUALITY_MEDIUM, // for the CPU's steps, or a weak GPU
    DEMO_QUALITY_HIGH,
    DEMO_QUALITIES,
} demo_quality;

// What a solver and a renderer are made from. It lasts only for the call that it is given to.
typedef struct demo_setup {
    const void *settings; // the struct that the demo's parameter table describes
    ferry_extent picture; // the size that is drawn at
    demo_quality quality;
    uint32_t seed;
    bool compute_shaders; // for a renderer: whether its passes will run as those
    bool software_gl;     // and whether the CPU runs them
} demo_setup;

// The memory that a step fills: a slot of a Ferry channel or, where nothing is drawn, plain memory.
typedef struct demo_frame {
    void *data;        // on the CPU it may be written, but not read
    size_t bytes;      // how many the frame carries
    size_t offset;     // where they belong in the whole, if the work is split
    const void *input; // what GL has drawn for this step, or NULL

    // The rest is the shell's.
    compute_device *device;
    ferry_channel *channel; // NULL for plain memory
    size_t room;
    void *plain;
} demo_frame;

// For a step whose frames vary in size. This may move `data`, and loses what is in it.
bool demo_frame_set_bytes(demo_frame *frame, size_t bytes);

enum {
    DEMO_MAX_PARTS = 16
};

// One entry of --device: a device with memory and a stream of its own, and its range of the frame.
typedef struct demo_part {
    compute_device device;
    demo_frame frame; // a step sets its `offset` and `bytes`

    // The solver keeps these up where there are several parts.
    compute_timer timer; // of this part's own work
    double share;
    size_t bytes_exchanged; // that it receives from the others in a step
} demo_part;

// What a run's last state is worth, from best to worst. The last two fail the run.
typedef enum demo_verdict {
    DEMO_SOUND,
    DEMO_DOUBTFUL,
    DEMO_MEANINGLESS,
    DEMO_UNCHECKED, // the state could not be read
} demo_verdict;

// The mouse, for a demo that has no camera to orbit.
typedef struct demo_pointer {
    ferry_point at;
    bool down;
    float scroll;
    bool reset; // the R key
} demo_pointer;

// `self` is the solver's own struct of `bytes` bytes, which starts zeroed. The device outlives it.
typedef struct demo_solver {
    size_t bytes;
    // Takes its memory from the device, and uses none of it: the device may only be counting.
    void (*allocate)(void *self, compute_device *device, const demo_setup *setup);
    // Sets the initial state.
    bool (*start)(void *self, const demo_setup *setup);
    // Advances by `dt` seconds, which may be 0, and fills the frame.
    bool (*step)(void *self, double dt, demo_frame *frame);
    // Copies the state to the host. The frame is still as the last step left it.
    bool (*read)(void *self, const demo_frame *frame, float *state);

    // The rest are optional.

    // In place of `allocate`, for a solver that can split its work. The parts outlive it, and it
    // fills their frames itself: the one that `step` and `read` are given is only the first.
    void (*allocate_parts)(void *self, demo_part *parts, int count, const demo_setup *setup);

    // Takes up new settings or a new size of picture and carries on, or fails and keeps the old.
    // Without this, a change restarts the simulation.
    bool (*tune)(void *self, const demo_setup *setup);
    // Gives the number that the layout's `metric` names. It may be as slow as a step.
    bool (*measure)(void *self, double *value);
    // Takes the mouse, before each step.
    void (*steer)(void *self, demo_pointer pointer);
    // Gives the present value of the setting at this offset, if it is one that the run moves on
    // from, such as a place in a tour. Otherwise it gives NaN. The panel's sliders follow these.
    double (*follow)(const void *self, size_t offset);
    // Advances with no frame. For a demo whose frames do not build on each other, so that those
    // that nobody sees need not be made.
    void (*skip)(void *self, double dt);
    // Judges the state at the end of a run. Unless that is sound, it says which flag to change.
    demo_verdict (*check)(void *self);

    // For --verify: how far a GPU's state may be from the CPU's, if not 1e-5. Where each step
    // builds on the last, rounding adds up, and a long run is allowed this much for each of its
    // steps.
    double tolerance;
    double tolerance_per_step;
    // Measures that distance, if not by demo_relative_error over the whole state.
    double (*error)(void *self, const float *state, const float *reference);
} demo_solver;

// |values - reference| / |reference| in the L2 norm. NaN if either holds a NaN.
double demo_relative_error(const float *values, const float *reference, size_t count);

// For `read`: copies the frame to the host. The CPU may not read a frame, so there the solver makes
// it again, in a step of no length.
bool demo_copy_frame(const demo_solver *solver, void *self, const demo_frame *frame, void *copy);

const char *demo_verdict_name(demo_verdict verdict);
// The verdict on a measure of error. NaN is meaningless.
demo_verdict demo_verdict_of(double error, double doubtful, double meaningless);

// Looks for NaN and infinity in the device's memory, and says so if it finds any.
demo_verdict demo_check_finite(const compute_device *device, const void *floats, size_t bytes);
