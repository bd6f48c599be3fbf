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
#include "compute/stage.h"

// A pixel has escaped once |z| is over 2. An orbit on the host goes on until |Z| is over 4, so at
// its end every pixel that is left has a d larger than its z.
#define FRACTAL_ORBIT_ENDS 16 // |Z|^2

// A sample that is nearer to the set than this, in pixels, is taken to be on its edge. There the
// count is down to rounding, such as whether a multiply and an add were fused, and slow to find.
#define FRACTAL_ON_EDGE 0.01F

// For as long as d is tiny beside Z, it is the same multiple of every pixel's offset. So those
// iterations are done once for the whole picture.
typedef struct fractal_head_start {
    int count;
    compute_complex rate; // how far z moves when the pixel moves by one
    float spread;         // the square of how far two neighbouring orbits have moved apart
} fractal_head_start;

typedef struct fractal_job {
    int width;
    int height;
    float pixel; // its side, in the plane
    bool julia;
    compute_complex c; // in the Mandelbrot set, that of the middle
    int iterations;
    int samples;
    // The orbit of the middle, and after it that of 0. Each ends where it has escaped.
    const compute_complex *orbits;
    int orbit_of_zero; // where that one starts
    fractal_head_start start;
    int first_row;  // of the band that this device draws
    uint32_t *rgba; // of that band
} fractal_job;

typedef struct fractal_escape {
    float count;            // of iterations, with a fraction. Negative inside the set
    float distance;         // to the set, in pixels
    compute_complex uphill; // the direction away from it
} fractal_escape;

// Further out no digits are left to lose, and a few plain iterations refine the count's fraction.
COMPUTE_ELEMENT fractal_escape fractal_escaped(int count, compute_complex z, compute_complex rate,
                                               compute_complex c, float rate_of_c) {
    for (const int limit = count + 24; compute_size2(z) < 1e4F && count < limit; count++) {
        rate = compute_times(z, rate);
        rate.re = 2 * rate.re + rate_of_c, rate.im *= 2;
        z = compute_times(z, z);
        z.re += c.re, z.im += c.im;
    }
    const float size = sqrtf(compute_size2(z)), speed = sqrtf(compute_size2(rate) + 1e-37F);
    const compute_complex conjugate = {rate.re / (size * speed), -rate.im / (size * speed)};
    const fractal_escape escape = {(float)count + 2 - log2f(logf(size)), size * logf(size) / speed,
                                   compute_times(z, conjugate)};
    return escape;
}

// A sample on its way.
typedef struct fractal_walk {
    compute_complex dc;
    compute_complex z;
    compute_complex d; // z less the guide's point
    compute_complex rate;
    // Inside the set, orbits close in on each other, which shows long before the limit is reached.
    float spread;
    int step; // the guide's place in the orbits
    int count;
} fractal_walk;

COMPUTE_ELEMENT float fractal_rate_of_c(const fractal_job *job) {
    return job->julia ? 0 : job->pixel;
}

COMPUTE_ELEMENT bool fractal_is_off_edge(const fractal_walk *walk) {
    return compute_size2(walk->rate) < 16 / (FRACTAL_ON_EDGE * FRACTAL_ON_EDGE);
}

// `offset` is in pixels from the middle.
COMPUTE_ELEMENT fractal_walk fractal_set_out(const fractal_job *job, compute_complex offset) {
    const fractal_head_start start = job->start;
    const compute_complex guide = job->orbits[start.count], d = compute_times(start.rate, offset);
    const fractal_walk walk = {compute_scaled(offset, fractal_rate_of_c(job)),
                               {guide.re + d.re, guide.im + d.im},
                               d,
                               start.rate,
                               start.spread,
                               start.count,
                               start.count};
    return walk;
}

// One iteration. Gives whether another is needed.
COMPUTE_ELEMENT bool fractal_advance(const fractal_job *job, fractal_walk *walk) {
    const compute_complex twice = compute_scaled(walk->z, 2), rate = walk->rate, d = walk->d;
    const compute_complex sum = {twice.re - d.re, twice.im - d.im}; // which is 2 Z + d
    const compute_complex guide = job->orbits[++walk->step];
    // In this order, each product is fused with an addition.
    walk->rate.re = fractal_rate_of_c(job) + twice.re * rate.re - twice.im * rate.im;
    walk->rate.im = twice.re * rate.im + twice.im * rate.re;
    walk->d.re = walk->dc.re + sum.re * d.re - sum.im * d.im;
    walk->d.im = walk->dc.im + sum.re * d.im + sum.im * d.re;
    const compute_complex z = {guide.re + walk->d.re, guide.im + walk->d.im};
    walk->z = z;
    walk->spread *= 4 * compute_size2(z);
    if (compute_size2(z) < compute_size2(walk->d))
        walk->d = z, walk->step = job->orbit_of_zero;
    // All four tests are made, since a GPU would spend more on skipping one than on making it.
    const bool has_time = ++walk->count < job->iterations;
    const bool is_held = compute_size2(z) <= 4;
    const bool is_unsettled = walk->spread > 1e-14F;
    const bool is_off_edge = fractal_is_off_edge(walk);
    return has_time & is_held & is_unsettled & is_off_edge;
}

COMPUTE_ELEMENT fractal_escape fractal_arrive(const fractal_job *job, const fractal_walk *walk) {
    const compute_complex z = walk->z, c = {job->c.re + walk->dc.re, job->c.im + walk->dc.im};
    if (compute_size2(z) > 4)
        return fractal_escaped(walk->count, z, walk->rate, c, fractal_rate_of_c(job));
    const fractal_escape held = {fractal_is_off_edge(walk) ? -1 : (float)walk->count, 0, {0, 0}};
    return held;
}

COMPUTE_ELEMENT fractal_escape fractal_follow(const fractal_job *job, fractal_walk walk) {
    while (fractal_advance(job, &walk)) {
    }
    return fractal_arrive(job, &walk);
}

// ---- Colour -------------------------------------------------------------------------------------

// It fades towards the edge, so threads that are far thinner than a pixel still show.
COMPUTE_ELEMENT void fractal_add_colour(fractal_escape escape, float sum[3]) {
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

// ---- Pixels -------------------------------------------------------------------------------------

// A pixel's samples are spread evenly across, and by the golden ratio upwards.
COMPUTE_ELEMENT fractal_walk fractal_sample(const fractal_job *job, int x, int y, int sample) {
    const float turns = 0.5F + 0.618034F * ((float)sample - 0.5F * (float)(job->samples - 1));
    const float right = ((float)sample + 0.5F) / (float)job->samples,
                up = turns - (float)compute_floor(turns);
    const compute_complex offset = {(float)x + right - 0.5F * (float)job->width,
                                    (float)(job->first_row + y) + up - 0.5F * (float)job->height};
    return fractal_set_out(job, offset);
}

COMPUTE_ELEMENT uint32_t fractal_rgba(const fractal_job *job, const float sum[3]) {
    uint32_t rgba = 0xff000000U;
    for (unsigned i = 0; i < 3; i++)
        rgba |= (uint32_t)rintf(255 * sqrtf(compute_clamp(sum[i] / (float)job->samples, 0, 1)))
                << 8 * i;
    return rgba;
}

#ifdef __CUDACC__
// A thread for each sample. A warp waits for its slowest one, and those in a small patch are more
// alike than those in a row.
static __global__ void follow_samples(COMPUTE_IN_PLACE fractal_job job, int width, int height) {
    extern __shared__ float colours[][3];
    const int x = blockIdx.x * blockDim.y + threadIdx.y;
    const int y = blockIdx.y * blockDim.z + threadIdx.z;
    const bool is_in_band = x < width && y < height;
    float sum[3] = {0, 0, 0};
    if (is_in_band)
        fractal_add_colour(fractal_follow(&job, fractal_sample(&job, x, y, threadIdx.x)), sum);

    // Each pixel's first thread adds up its samples.
    float(*pixel)[3] = colours + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x;
    memcpy(pixel[threadIdx.x], sum, sizeof sum);
    __syncthreads();
    if (threadIdx.x > 0 || !is_in_band)
        return;
    for (int sample = 1; sample < job.samples; sample++)
        for (int i = 0; i < 3; i++)
            sum[i] += pixel[sample][i];
    job.rgba[y * width + x] = fractal_rgba(&job, sum);
}

COMPUTE_EXTERN bool fractal_pixel_on_gpu(const fractal_job *job, int width, int height,
                                         cudaStream_t stream) {
    const dim3 threads(job->samples, 4, 8), blocks((width + 3) / 4, (height + 7) / 8);
    const size_t shared_bytes = threads.x * threads.y * threads.z * sizeof(float[3]);
    follow_samples<<<blocks, threads, shared_bytes, stream>>>(*job, width, height);
    return COMPUTE_LAUNCHED();
}
#else
bool fractal_pixel_on_gpu(const fractal_job *job, int width, int height, ferry_stream stream);

#include "lanes.h" // the twin, fractal_pixel_on_cpu
#endif
