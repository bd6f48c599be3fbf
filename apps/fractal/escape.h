// One pixel of the Mandelbrot set or of a Julia set. C and CUDA both compile this.
//
// Both iterate z -> z^2 + c until z escapes. Deep in a zoom, neighbouring pixels differ by less
// than a float can tell, and most GPUs are slow in double. So the host follows the orbit Z of the
// picture's middle precisely, and a pixel follows only its small difference d from that:
//
//     d -> (2 Z + d) d + dc
//
// That needs d to stay smaller than z. When it does not, the pixel changes over to the orbit of 0,
// with its whole z as the difference.
#pragma once

#include <stdbool.h>

#include "compute/element.h"

// A pixel has escaped once |z| is over 2. An orbit on the host goes on until |Z| is over 4, so at
// its end every pixel that is left has a d larger than its z.
#define FRACTAL_ORBIT_ENDS 16 // |Z|^2

// A sample that is nearer to the set than this, in pixels, is taken to be on its edge. There the
// count is down to rounding, such as whether a multiply and an add were fused, and slow to find.
#define FRACTAL_ON_EDGE 0.01F

typedef struct __attribute__((aligned(8))) fractal_complex {
    float re;
    float im;
} fractal_complex;

// For as long as d is tiny beside Z, it is the same multiple of every pixel's offset. So those
// iterations are done once for the whole picture.
typedef struct fractal_head_start {
    int count;
    fractal_complex rate; // how far z moves when the pixel moves by one
    float spread;         // the square of how far two neighbouring orbits have moved apart
} fractal_head_start;

typedef struct fractal_job {
    int width;
    int height;
    float pixel; // its side, in the plane
    bool julia;
    fractal_complex c; // in the Mandelbrot set, that of the middle
    int iterations;
    int samples;
    // The orbit of the middle, and after it that of 0. Each ends where it has escaped.
    const fractal_complex *orbits;
    int orbit_of_zero; // where that one starts
    fractal_head_start start;
    uint32_t *rgba;
} fractal_job;

typedef struct fractal_escape {
    float count;            // of iterations, with a fraction. Negative inside the set
    float distance;         // to the set, in pixels
    fractal_complex uphill; // the direction away from it
} fractal_escape;

DEMO_ELEMENT fractal_complex fractal_times(fractal_complex a, fractal_complex b) {
    const fractal_complex product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

DEMO_ELEMENT float fractal_size2(fractal_complex z) {
    return z.re * z.re + z.im * z.im;
}

// Further out no digits are left to lose, and a few plain iterations refine the count's fraction.
DEMO_ELEMENT fractal_escape fractal_escaped(int count, fractal_complex z, fractal_complex rate,
                                            fractal_complex c, float rate_of_c) {
    for (const int limit = count + 24; fractal_size2(z) < 1e4F && count < limit; count++) {
        rate = fractal_times(z, rate);
        rate.re = 2 * rate.re + rate_of_c, rate.im *= 2;
        z = fractal_times(z, z);
        z.re += c.re, z.im += c.im;
    }
    const float size = sqrtf(fractal_size2(z)), speed = sqrtf(fractal_size2(rate) + 1e-37F);
    const fractal_complex conjugate = {rate.re / (size * speed), -rate.im / (size * speed)};
    const fractal_escape escape = {(float)count + 2 - log2f(logf(size)), size * logf(size) / speed,
                                   fractal_times(z, conjugate)};
    return escape;
}

// (x, y) is in pixels from the middle.
DEMO_ELEMENT fractal_escape fractal_follow(const fractal_job *job, float x, float y) {
    const fractal_complex offset = {x, y}, none = {0, 0};
    const float rate_of_c = job->julia ? 0 : job->pixel;
    const fractal_complex dc = {x * rate_of_c, y * rate_of_c};
    int step = job->start.count;
    fractal_complex rate = job->start.rate, d = fractal_times(rate, offset);
    fractal_complex guide = job->orbits[step], z = {guide.re + d.re, guide.im + d.im};
    // Inside the set, orbits close in on each other, which shows long before the limit is reached.
    float spread = job->start.spread;
    const float most_rate2 = 16 / (FRACTAL_ON_EDGE * FRACTAL_ON_EDGE);
    int count = step;
    do {
        const fractal_complex half_rate = fractal_times(z, rate),
                              sum = {guide.re + z.re, guide.im + z.im};
        rate.re = 2 * half_rate.re + rate_of_c, rate.im = 2 * half_rate.im;
        d = fractal_times(sum, d);
        d.re += dc.re, d.im += dc.im;
        guide = job->orbits[++step];
        z.re = guide.re + d.re, z.im = guide.im + d.im;
        spread *= 4 * fractal_size2(z);
        if (fractal_size2(z) < fractal_size2(d))
            d = z, guide = none, step = job->orbit_of_zero;
    } while (++count < job->iterations && fractal_size2(z) <= 4 && spread > 1e-14F &&
             fractal_size2(rate) < most_rate2);

    const fractal_complex c = {job->c.re + dc.re, job->c.im + dc.im};
    if (fractal_size2(z) > 4)
        return fractal_escaped(count, z, rate, c, rate_of_c);
    const fractal_escape held = {fractal_size2(rate) < most_rate2 ? -1 : (float)count, 0, none};
    return held;
}

// ---- Colour -------------------------------------------------------------------------------------

// It fades towards the edge, so threads that are far thinner than a pixel still show.
DEMO_ELEMENT void fractal_add_colour(fractal_escape escape, float sum[3]) {
    if (escape.count < 0)
        return;
    const float round = 1.15F * sqrtf(escape.count) + 0.75F;
    const float lit = 0.5F + 0.35F * (escape.uphill.im - escape.uphill.re),
                gleam = lit * lit * lit * lit;
    const float fade = sqrtf((escape.distance + FRACTAL_ON_EDGE / 4) / (escape.distance + 0.35F));
    for (int i = 0; i < 3; i++) {
        const float hue = 0.5F + 0.5F * cosf(round + 0.62F * (float)i);
        sum[i] += fade * ((0.012F + hue * hue) * (0.3F + 0.62F * lit) +
                          0.1F * (0.1F + hue) * gleam * gleam);
    }
}

DEMO_ELEMENT void fractal_pixel(const fractal_job *job, int x, int y) {
    float sum[3] = {0, 0, 0};
    for (int i = 0; i < job->samples; i++) {
        // Evenly across, and by the golden ratio upwards.
        const float turns = 0.5F + 0.618034F * ((float)i - 0.5F * (float)(job->samples - 1));
        const float right = ((float)i + 0.5F) / (float)job->samples,
                    up = turns - (float)demo_floor(turns);
        fractal_add_colour(fractal_follow(job, (float)x + right - 0.5F * (float)job->width,
                                          (float)y + up - 0.5F * (float)job->height),
                           sum);
    }
    uint32_t rgba = 0xff000000U;
    for (unsigned i = 0; i < 3; i++)
        rgba |= (uint32_t)rintf(255 * sqrtf(demo_clamp(sum[i] / (float)job->samples, 0, 1)))
                << 8 * i;
    job->rgba[y * job->width + x] = rgba;
}
