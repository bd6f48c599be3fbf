// What a demo gives the shell: a parameter table, a solver and a renderer. The shell does the rest,
// and a demo never learns which route its frames take.
#pragma once

#include "base/params.h"
#include "demo/render/camera.h"
#include "demo/solver.h"
#include "display/status.h"

// These are in render/graph.h, which only the files that draw include, since it brings in GL.
typedef struct demo_renderer demo_renderer;
typedef struct demo_graph demo_graph;

enum {
    DEMO_MAX_CHANNELS = 2,
    DEMO_MAX_RANK = 4,
    DEMO_MAX_SETTINGS_BYTES = 512,
};

// What a step costs. A class includes those before it.
typedef enum demo_cost {
    DEMO_LIGHT,
    DEMO_SLOW_ON_CPU, // with no window, no GPU and no --frames, take the medium quality's values
    DEMO_HEAVY,       // a GPU needs milliseconds, and a CPU many seconds
} demo_cost;

// What follows from a demo's settings, known before anything is allocated.
typedef struct demo_layout {
    const demo_solver *solver;
    // The first carries the solver's frames to GL. Any other is for the demo's own `send`.
    ferry_channel_desc channels[DEMO_MAX_CHANNELS];

    size_t state_floats;              // all that the solver's `read` gives
    size_t dump_shape[DEMO_MAX_RANK]; // its leading part, for --dump; a 0 ends the shape
    const char *metric;               // the report's key for what the solver measures

    demo_orbit orbit; // left zeroed, there is no camera
    demo_cost cost;
    double longest_step; // in real time; past this the demo slows down. 0 takes the shell's
} demo_layout;

// Where a frame's time goes.
typedef enum demo_stage {
    DEMO_STAGE_COMPUTE,
    DEMO_STAGE_COPY,
    DEMO_STAGE_DRAW,
    DEMO_STAGES,
} demo_stage;

typedef struct demo_timing {
    double ms[DEMO_STAGES];
} demo_timing;

// What a demo needs to send one frame by hand.
typedef struct demo_sender {
    ferry_channel *const *channels;
    demo_graph *graph;
    demo_camera camera; // as it will be after the step
    // Runs the solver, which fills `frame` and may read `input`.
    bool (*step)(struct demo_sender *self, const ferry_frame *frame, const void *input);
    // For timing: the time since the last call counts as this stage's.
    void (*lap)(struct demo_sender *self, demo_stage stage);
} demo_sender;

// Values for some of the parameters. The user's own flags override them.
typedef struct demo_value {
    const char *name;
    double value;
} demo_values[8];

typedef struct demo {
    const char *name;
    const char *summary;
    const ferry_param *params; // ends with an entry that has no name
    demo_layout (*layout)(const demo_setup *setup);
    const demo_renderer *renderer;

    // The rest are optional.

    const demo_values *presets; // one for each choice of the first parameter
    demo_values qualities[DEMO_QUALITIES];
    // At each quality, a larger picture is drawn at this size and stretched. 0 means no limit.
    double most_pixels[DEMO_QUALITIES];
    // Takes the place of the shell's own begin, step and submit.
    bool (*send)(demo_sender *sender);
    // Why a parameter has no effect on these devices, or NULL. The first of them may be a GPU.
    const char *(*idle_on)(const ferry_param *param, const demo_setup *setup, bool on_gpu,
                           int part_count);
} demo;

// Runs the demo as its command line says, and returns the exit status.
int demo_main(const demo *self, int argc, char *const *argv);
