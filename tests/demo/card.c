// A demo whose every output is known, for testing the shell. In a CUDA build it runs on the double,
// as the machine that CARD_MACHINE names: "matched", "mixed", "full", or "tesla", which is mixed
// but has GL of its own. Otherwise it has no GPU.
//
// Its picture is one colour above and black below. Red counts the steps, and green is the seed.
// Its state is [steps, seconds].
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "demo/demo.h"
#include "demo/display/gl.h"

typedef enum card_flaw {
    FLAW_NONE,
    FLAW_DRIFT,
    FLAW_NAN,
    FLAW_FAULT,
} card_flaw;

typedef struct card_settings {
    card_flaw flaw;
    int64_t mebibytes;
} card_settings;

static const demo_param params[] = {
    {"flaw", DEMO_CHOICE, offsetof(card_settings, flaw), "none|drift|nan|fault", "none",
     .help = "what goes wrong in the CUDA step"},
    {"size", DEMO_INTEGER, offsetof(card_settings, mebibytes), "N", "0", 0, 1e9,
     "the MiB that a solver claims to need"},
    {0},
};

// ---- Counting allocations. The linker sends the project's own calls here, and not Mesa's --------

static long allocations;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
#define COUNT_CALLS(result, name, parameters, arguments)                                           \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters {                                                              \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
COUNT_CALLS(void *, malloc, (size_t bytes), (bytes))
COUNT_CALLS(void *, calloc, (size_t count, size_t bytes), (count, bytes))
COUNT_CALLS(int, posix_memalign, (void **memory, size_t align, size_t bytes),
            (memory, align, bytes))

// With CARD_SLOW, Mesa passes for a weak GPU.
bool __real_ferry_display_is_software(const void *display);
bool __wrap_ferry_display_is_software(const void *display);
bool __wrap_ferry_display_is_software(const void *display) {
    return !getenv("CARD_SLOW") && __real_ferry_display_is_software(display);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// ---- Solvers ------------------------------------------------------------------------------------

typedef struct card {
    card_flaw flaw;
    uint32_t seed;
    uint32_t steps;
    double seconds;
    long allocations_at_first_step;
    long allocations_since;
} card;

static size_t footprint(const void *settings) {
    return (size_t)((const card_settings *)settings)->mebibytes << 20U;
}

static void *create(const void *settings, uint32_t seed, ferry_stream stream) {
    card *self = demo_processor_cpu.allocate(sizeof *self);
    const card_flaw flaw = stream ? ((const card_settings *)settings)->flaw : FLAW_NONE;
    if (self)
        *self = (card){.flaw = flaw, .seed = seed};
    return self;
}

static void destroy(void *solver) {
    demo_say("allocations in the loop: %ld", ((const card *)solver)->allocations_since);
    free(solver);
}

static uint32_t advance(card *self, double dt) {
    self->seconds += dt;
    if (dt > 0 && ++self->steps == 1)
        self->allocations_at_first_step = allocations;
    if (dt > 0 && self->steps > 1)
        self->allocations_since = allocations - self->allocations_at_first_step;
    return (self->steps & 0xffU) | (self->seed & 0xffU) << 8U;
}

static void fill(void *frame, size_t bytes, uint32_t colour) {
    const uint32_t rows[2] = {0, colour};
    memcpy(frame, rows, bytes);
}

static bool step_cpu(void *solver, double dt, demo_frame *frame) {
    fill(frame->data, 8, advance(solver, dt));
    return true;
}

static bool read_state(void *solver, const demo_frame *frame, float *state) {
    (void)frame;
    const card *self = solver;
    state[0] = (float)self->steps * (self->flaw == FLAW_DRIFT ? 1.0001F : 1);
    state[1] = self->flaw == FLAW_NAN ? NAN : (float)self->seconds;
    return true;
}

static const demo_solver cpu_solver = {NULL, footprint, create, step_cpu, read_state, destroy};

#if FERRY_WITH_CUDA
#include "demo/compute/cuda_check.h"
#include "double/double.h"

static bool step_cuda(void *solver, double dt, demo_frame *frame) {
    card *self = solver;
    if (self->flaw == FLAW_FAULT && self->steps == 3)
        double_fail_call(2, cudaErrorIllegalAddress, true);
    return DEMO_CUDA(double_launch, fill, frame->data, 8, advance(self, dt), frame->stream);
}

static const demo_solver *cuda_solver(void) {
    static const demo_solver solver = {NULL, footprint, create, step_cuda, read_state, destroy};
    const char *name = getenv("CARD_MACHINE");
    double_machine machine = {0};
    if (name)
        machine.gpus[0] = (double_gpu){"Double \"GPU\"", .draws = strcmp(name, "matched") == 0,
                                       .draws_by_egl = strcmp(name, "tesla") == 0,
                                       .free_bytes = strcmp(name, "full") == 0 ? 1 : 0};
    double_reset(&machine);
    return &solver;
}
#else
static const demo_solver *cuda_solver(void) {
    return NULL;
}
#endif

// ---- Drawing ------------------------------------------------------------------------------------

typedef struct card_painter {
    GLuint framebuffer;
    bool slow;
} card_painter;

static void *create_painter(const void *settings, demo_quality quality) {
    (void)settings;
    card_painter *self = demo_processor_cpu.allocate(sizeof *self);
    if (self) {
        self->slow = quality > DEMO_QUALITY_LOW && getenv("CARD_SLOW");
        glGenFramebuffers(1, &self->framebuffer);
    }
    return self;
}

static bool draw(void *painter, const ferry_view *view, const demo_camera *camera) {
    (void)camera;
    const card_painter *self = painter;
    if (self->slow)
        usleep(40000);
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, view->texture,
                           0);
    glBlitFramebuffer(0, 0, 1, 2, 0, 0, viewport[2], viewport[3], GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return true;
}

static void destroy_painter(void *painter) {
    glDeleteFramebuffers(1, &((card_painter *)painter)->framebuffer);
    free(painter);
}

static const demo_solver *gpu_solver;

static demo_layout layout(const void *settings) {
    (void)settings;
    return (demo_layout){
        .cuda = gpu_solver,
        .cpu = &cpu_solver,
        .channel = {.format = FERRY_FORMAT_RGBA8, .width = 1, .height = 2},
        .frame_bytes = 8,
        .state_floats = 2,
        .dump_shape = {2},
        .orbit = {.distance = 1, .min_distance = 1, .max_distance = 1, .far_plane = 2},
    };
}

int main(int argc, char **argv) {
    static const demo_painter painter = {create_painter, draw, destroy_painter};
    gpu_solver = cuda_solver();
    const demo test_card = {
        .name = "card",
        .summary = "A test card.",
        .params = params,
        .settings_bytes = sizeof(card_settings),
        .layout = layout,
        .painter = &painter,
    };
    return demo_main(&test_card, argc, argv);
}
