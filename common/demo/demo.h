// What a demo gives the shell: a parameter table, a step for CUDA, a step for the CPU, and its
// drawing. The shell does the rest, and a demo never learns which route its frames take.
//
// A function that fails says why with DEMO_FAIL, and returns false or NULL.
#pragma once

#include <ferry.h>

#include "demo/compute/processor.h"
#include "demo/display/camera.h"
#include "demo/params.h"
#include "demo/say.h"
#include "demo/verdict.h"

enum {
    DEMO_MAX_RANK = 4
};

// How much work a frame may take. In the order of --quality's choices.
typedef enum demo_quality {
    DEMO_QUALITY_LOW,    // for the CPU's drawing
    DEMO_QUALITY_MEDIUM, // for the CPU's steps, or a weak GPU
    DEMO_QUALITY_HIGH,
    DEMO_QUALITIES,
} demo_quality;

// What a step fills. A solver keeps none of it, since a change of route brings another stream.
typedef struct demo_frame {
    void *data;          // on the CPU it may be written, but not read
    ferry_stream stream; // NULL on the CPU
    // How many there is room for. A step that fills fewer says so here. One that needs more says
    // that, and fills none: the shell then makes room, and steps again by 0 seconds.
    size_t bytes;
    const void *input; // what GL has drawn for this step, or NULL
} demo_frame;

// The mouse, for a flat demo.
typedef struct demo_touch {
    demo_point at;
    bool down;
    float scroll;
    bool reset; // the R key
} demo_touch;

typedef struct demo_solver {
    // Why it cannot run on a GPU here, or NULL. The function is optional.
    const char *(*obstacle)(void);
    // The bytes that `create` takes in the processor's memory.
    size_t (*footprint)(const void *settings);

    void *(*create)(const void *settings, uint32_t seed, ferry_stream stream);
    // Advances by `dt` seconds and fills the frame. With a `dt` of 0 it only fills the frame.
    bool (*step)(void *solver, double dt, demo_frame *frame);
    // Copies the state to the host. The frame is still as the last step left it.
    bool (*read)(void *solver, const demo_frame *frame, float *state);
    void (*destroy)(void *solver); // its stream has finished

    // The rest are optional.

    // Takes up new settings and carries on, or fails and keeps the old. Without this it restarts.
    bool (*tune)(void *solver, const void *settings, ferry_stream stream);
    // Gives the number that the layout's `gauge` names. It may be as slow as a step.
    bool (*measure)(void *solver, double *value, ferry_stream stream);
    // The mouse then comes here before each step, and not to the camera.
    void (*touch)(void *solver, demo_touch touch);
    // Advances with no frame. For a demo whose frames do not build on each other, so that those
    // that nobody sees need not be made.
    void (*skip)(void *solver, double dt);
    // Judges the state at the end of a run. Unless that is sound, it says which flag to change.
    demo_verdict (*check)(void *solver, ferry_stream stream);
} demo_solver;

// What follows from a demo's settings, known before anything is allocated.
typedef struct demo_layout {
    const demo_solver *cuda; // DEMO_IF_CUDA(&solver), which may be the same as the next
    const demo_solver *cpu;

    ferry_channel_desc channel;
    size_t frame_bytes; // at first, if they vary
    bool has_input;     // whether GL draws an image of the channel's shape before each step
    // The GL memory that drawing needs, beyond the channel and the canvas.
    size_t painter_bytes;
    size_t painter_bytes_per_pixel;

    size_t state_floats;              // all that `read` gives and --verify compares
    size_t dump_shape[DEMO_MAX_RANK]; // its leading part, for --dump; a 0 ends the shape

    size_t unverified_floats; // a leading part that --verify passes over
    double tolerance;         // for --verify; 0 takes the shell's
    double rounding_per_step; // what it allows where each step builds on the last

    demo_orbit orbit;
    bool is_heavy;       // a step takes a GPU milliseconds, and a CPU many seconds
    double longest_step; // in real time; past this the demo slows down. 0 takes the shell's
    const char *gauge;   // the report's key for what the solver measures, such as "energy_drift"
} demo_layout;

typedef struct demo_painter {
    void *(*create)(const void *settings, demo_quality quality);
    // Draws into the camera's framebuffer, which is bound, and has colour and depth.
    bool (*draw)(void *painter, const ferry_view *view, const demo_camera *camera);
    void (*destroy)(void *painter);
    // Takes up new settings. The function is optional.
    bool (*tune)(void *painter, const void *settings);
    // Draws the step's input, if the layout has one. The solver then needs `skip`.
    bool (*draw_input)(void *painter, unsigned int texture, const demo_camera *camera);
} demo_painter;

typedef struct demo {
    const char *name;
    const char *summary;

    const demo_param *params; // ends with an entry that has no name
    size_t settings_bytes;    // the struct that the table describes
    // Optional. The flags that each choice of the first parameter stands for, and those that each
    // quality does, as in "--wind=20 --depth=30". The user's own flags override both.
    const char *const *presets;
    const char *qualities[DEMO_QUALITIES];
    // Whether a run with no window, no GPU and no --frames takes the medium quality's flags.
    bool is_slow_on_cpu;
    // At each quality, a larger picture is drawn at this size and stretched. 0 means no limit.
    double most_pixels[DEMO_QUALITIES];

    // Whether the settings begin with a demo_extent, for the shell to keep at the size that is
    // drawn. The solver then needs `tune`.
    bool follows_picture;

    demo_layout (*layout)(const void *settings);
    const demo_painter *painter;
} demo;

static inline bool demo_is_preset(const demo *self, const demo_param *param) {
    return self->presets && param == self->params;
}

// Checks one of the library's results.
static inline bool demo_ferry_succeeded(ferry_status status) {
    if (status == FERRY_ERROR_DEVICE_LOST)
        return demo_fail_lost(ferry_last_error());
    return status == FERRY_OK || DEMO_FAIL("%s", ferry_last_error());
}

// Runs the demo as its command line says, and returns the exit status.
int demo_main(const demo *self, int argc, char *const *argv);
