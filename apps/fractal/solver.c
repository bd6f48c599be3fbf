// The fractal's step: follow two orbits precisely on the host, and then every pixel beside them.
#include <stdio.h>
#include <stdlib.h>

#include "compute/each.h"
#include "escape.h"
#include "view.h"

DEMO_EACH(fractal_pixel, fractal_job)

typedef struct fractal {
    fractal_settings settings;
    uint32_t seed;
    fractal_view view;
    const demo_processor *processor;
    fractal_complex *host_orbits;
    fractal_complex *orbits;
    bool steered;
} fractal;

static const size_t orbit_bytes = sizeof(fractal_complex) * 2 * (FRACTAL_MOST_ITERATIONS + 1);

// Reading the state takes a frame of its own.
static size_t footprint(const void *settings) {
    return 2 * orbit_bytes + fractal_pixels(settings) * sizeof(uint32_t);
}

// Gives the orbit's length, which is at least 2.
static int follow(long double complex z, long double complex c, int iterations,
                  fractal_complex *orbit) {
    for (int i = 0;; i++, z = z * z + c) {
        orbit[i] = (fractal_complex){(float)creall(z), (float)cimagl(z)};
        if (i == iterations || (i > 0 && fractal_size2(orbit[i]) > FRACTAL_ORBIT_ENDS))
            return i + 1;
    }
}

static fractal_head_start head_start(const fractal_job *job, const fractal_complex *orbit,
                                     int length) {
    const float tiny = 2e-5F / hypotf((float)job->width, (float)job->height);
    fractal_head_start start = {0, {job->julia ? job->pixel : 0, 0}, 1};
    for (fractal_head_start next = start; next.count + 1 < length; next.count++) {
        const float size2 = fractal_size2(orbit[next.count]);
        if (size2 > 4 || fractal_size2(next.rate) > tiny * tiny * size2)
            break;
        next.spread *= next.count > 0 ? 4 * size2 : 1;
        start = next;
        const fractal_complex half = fractal_times(orbit[next.count], next.rate);
        next.rate = (fractal_complex){2 * half.re + (job->julia ? 0 : job->pixel), 2 * half.im};
    }
    return start;
}

// The job's orbits are on the host, and `length` long.
static fractal_job plan(const fractal *self, int iterations, int *length) {
    const fractal_settings *settings = &self->settings;
    const ferry_extent size = settings->picture;
    const bool julia = settings->set == FRACTAL_JULIA;
    const long double complex middle = self->view.middle;
    const long double complex c =
        julia ? fractal_point_at((long double)settings->julia_x, (long double)settings->julia_y)
              : middle;
    // In the Mandelbrot set every orbit starts at 0, so one does for both.
    const int first = julia ? follow(middle, c, iterations, self->host_orbits) : 0;
    *length = first + follow(0, c, iterations, self->host_orbits + first);

    const float pixel = (float)(fractal_view_side(&self->view) /
                                (size.width > size.height ? size.width : size.height));
    fractal_job job = {size.width,
                       size.height,
                       pixel,
                       julia,
                       {(float)creall(c), (float)cimagl(c)},
                       iterations,
                       (int)settings->samples,
                       self->host_orbits,
                       first};
    job.start = head_start(&job, self->host_orbits, julia ? first : *length);
    return job;
}

static bool draw(const fractal *self, uint32_t *rgba, ferry_stream stream) {
    int length = 0;
    fractal_job job = plan(self, (int)self->settings.iterations, &length);
    job.orbits = self->orbits;
    job.rgba = rgba;
    return self->processor->copy(self->orbits, self->host_orbits,
                                 (size_t)length * sizeof *self->orbits, stream) &&
           each_fractal_pixel(&job, job.width, job.height, stream);
}

static void skip(void *solver, double dt) {
    fractal *self = solver;
    fractal_view_tour(&self->view, &self->settings, dt);
}

static bool step(void *solver, double dt, demo_frame *frame) {
    skip(solver, dt);
    return draw(solver, frame->data, frame->stream);
}

static void add_up_blocks(const fractal_settings *settings, float *state) {
    const size_t width = (size_t)settings->picture.width, pixels = fractal_pixels(settings);
    const size_t across = (width + FRACTAL_BLOCK - 1) / FRACTAL_BLOCK;
    float *sums = state + 3 * pixels;
    memset(sums, 0, 3 * fractal_blocks(settings) * sizeof *sums);
    for (size_t i = 0; i < 3 * pixels; i++)
        sums[3 * (i / 3 / width / FRACTAL_BLOCK * across + i / 3 % width / FRACTAL_BLOCK) +
             i % 3] += state[i];
}

// The bytes land at the end of the colours, and are widened from the front, which never catches up.
static bool read_state(void *solver, const demo_frame *frame, float *state) {
    const fractal *self = solver;
    const size_t pixels = fractal_pixels(&self->settings);
    uint32_t *rgba = self->processor->allocate(pixels * sizeof *rgba);
    const bool drawn =
        rgba && draw(self, rgba, frame->stream) &&
        self->processor->copy(state + 2 * pixels, rgba, pixels * sizeof *rgba, frame->stream);
    self->processor->release(rgba);
    for (size_t i = 0; drawn && i < pixels; i++) {
        uint8_t bytes[4];
        memcpy(bytes, state + 2 * pixels + i, sizeof bytes);
        for (size_t channel = 0; channel < 3; channel++)
            state[3 * i + channel] = (float)bytes[channel] / 255;
    }
    if (drawn)
        add_up_blocks(&self->settings, state);
    return drawn;
}

static bool tune(void *solver, const void *settings, ferry_stream stream) {
    (void)stream;
    fractal *self = solver;
    const fractal_settings old = self->settings;
    self->settings = *(const fractal_settings *)settings;
    // The dive was into a set that is no longer there.
    if (self->settings.set == FRACTAL_JULIA &&
        (self->settings.julia_x != old.julia_x || self->settings.julia_y != old.julia_y))
        self->view.rising = true;
    return true;
}

static bool measure_zoom(void *solver, double *side, ferry_stream stream) {
    (void)stream;
    *side = (double)fractal_view_side(&((const fractal *)solver)->view);
    return true;
}

// A point that has not escaped by the last iteration is drawn as part of the set. So this follows a
// grid of points for as long as any run could, and counts those that escape late.
static demo_verdict check(void *solver, ferry_stream stream) {
    (void)stream;
    const fractal *self = solver;
    const int side = 8;
    int length = 0, late = 0;
    const fractal_job job = plan(self, FRACTAL_MOST_ITERATIONS, &length);
    const demo_verdict finite =
        demo_check_finite(job.orbits, (size_t)length * sizeof *job.orbits, NULL);
    if (finite != DEMO_SOUND)
        return finite;
    float latest = 0;
    for (int i = 0; i < side * side; i++) {
        const int column = i % side, row = i / side;
        const float x = ((float)column + 0.5F) / (float)side - 0.5F,
                    y = ((float)row + 0.5F) / (float)side - 0.5F;
        const float count = fractal_follow(&job, x * (float)job.width, y * (float)job.height).count;
        late += count > (float)self->settings.iterations;
        latest = fmaxf(latest, count);
    }
    if (2 * late <= side * side || self->settings.iterations == FRACTAL_MOST_ITERATIONS)
        return DEMO_SOUND;
    ferry_say("the result is doubtful: about %d%% of the picture is black only for want of "
              "iterations; try --size %.0f",
              100 * late / (side * side), fmin(2 * (double)latest, FRACTAL_MOST_ITERATIONS));
    return DEMO_DOUBTFUL;
}

static void touch(void *solver, demo_touch mouse) {
    fractal *self = solver;
    if (mouse.reset)
        self->view = fractal_view_from(&self->settings, self->seed);
    self->steered |= mouse.down || mouse.scroll != 0;
    fractal_view_touch(&self->view, mouse);
}

static void say_last_view(const fractal *self) {
    char scene[128] = "";
    if (self->settings.set == FRACTAL_JULIA)
        snprintf(scene, sizeof scene, "--scene julia --julia-x %.17g --julia-y %.17g ",
                 self->settings.julia_x, self->settings.julia_y);
    ferry_say("the last view was %s--x %.17Lg --y %.17Lg --zoom %.4g", scene,
              creall(self->view.middle), cimagl(self->view.middle), fmax(self->view.zoom, 0));
}

static void destroy(void *solver) {
    fractal *self = solver;
    if (self->steered)
        say_last_view(self);
    self->processor->release(self->orbits);
    free(self->host_orbits);
    free(self);
}

static void *create(const void *fields, uint32_t seed, ferry_stream stream) {
    const fractal_settings *settings = fields;
    const demo_processor *processor = demo_processor_of(stream);
    fractal *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    *self = (fractal){*settings,
                      seed,
                      fractal_view_from(settings, seed),
                      processor,
                      demo_processor_cpu.allocate(orbit_bytes),
                      processor->allocate(orbit_bytes)};
    if (self->host_orbits && self->orbits)
        return self;
    destroy(self);
    return NULL;
}

const demo_solver fractal_solver = {
    .footprint = footprint,
    .create = create,
    .step = step,
    .read = read_state,
    .destroy = destroy,
    .check = check,
    .tune = tune,
    .measure = measure_zoom,
    .touch = touch,
    .skip = skip,
};
