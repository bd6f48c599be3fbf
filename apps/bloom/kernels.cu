// The bloom's stages. The first runs when the lens changes, and the others at every step.
#include "compute/stage.h"
#include "lens.h"

// The light is at the planes' corner, so the pattern wraps round to the other three.
COMPUTE_ELEMENT void bloom_draw_pattern(const bloom_job *job, int x, int y) {
    const int right = 2 * x < job->padded_width ? x : x - job->padded_width;
    const int up = 2 * y < job->padded_height ? y : y - job->padded_height;
    for (int colour = 0; colour < BLOOM_COLOURS; colour++)
        *bloom_plane_at(job, colour, x, y) = bloom_pattern(job, colour, right, up);
}
COMPUTE_EACH(bloom_draw_pattern, bloom_job)

// With no GL to draw one, the input is a dim chequer with a few lamps, one of them in a corner.
COMPUTE_ELEMENT float bloom_input(const bloom_job *job, int colour, int x, int y) {
    if (job->input)
        return compute_float_of_half(job->input[y * job->width + x].halves[colour]);
    const int is_lamp = x % 193 == 0 && (y + x / 4) % 131 == 0;
    return is_lamp ? 300.0F * (float)(1 + (x + colour) % 3) : 0.1F * (float)((x / 32 + y / 32) % 2);
}

COMPUTE_ELEMENT void bloom_load(const bloom_job *job, int x, int y) {
    for (int colour = 0; colour < BLOOM_COLOURS; colour++)
        *bloom_plane_at(job, colour, x, y) =
            x < job->width && y < job->height ? bloom_input(job, colour, x, y) : 0;
}
COMPUTE_EACH(bloom_load, bloom_job)

// A spectrum's first value is the sum of its plane, and dividing by that keeps the amount of light.
// `row` counts through all the colours.
COMPUTE_ELEMENT void bloom_multiply(const bloom_job *job, int column, int row) {
    const size_t index = (size_t)row * (size_t)job->pitch + (size_t)column;
    const float total =
        job->pattern[(size_t)(row - row % job->padded_height) * (size_t)job->pitch].re;
    // The pattern is symmetric, so its spectrum is real.
    const float gain = (1 - job->strength + job->strength * job->pattern[index].re / total) /
                       ((float)job->padded_width * (float)job->padded_height);
    job->spectra[index].re *= gain;
    job->spectra[index].im *= gain;
}
COMPUTE_EACH(bloom_multiply, bloom_job)

COMPUTE_ELEMENT void bloom_store(const bloom_job *job, int x, int y) {
    float light[BLOOM_COLOURS];
    for (int colour = 0; colour < BLOOM_COLOURS; colour++)
        light[colour] =
            x >= job->split ? bloom_input(job, colour, x, y) : *bloom_plane_at(job, colour, x, y);
    job->frame[y * job->width + x] =
        compute_texel_of(light[0], light[1], light[2], x == job->split ? 1.0F : 0.0F);
}
COMPUTE_EACH(bloom_store, bloom_job)
