// The CPU's twin of the fractal's kernel. kernels.cu includes it, after the mathematics.
//
// Each lane of a vector follows one sample. Neighbours go in step for as long as they share a
// guide. After that, unlike a warp, the lanes do not wait for the slowest: one that has finished
// takes the next sample.
#pragma once

enum {
    LANES = 16,
    BATCH = 1024, // the pixels that a thread takes at a time
};

typedef struct lanes {
    float dc[2][LANES], z[2][LANES], d[2][LANES], rate[2][LANES], spread[LANES];
    int step[LANES], count[LANES], goes_on[LANES], pixel[LANES];
} lanes;

static inline fractal_walk walk_in(const lanes *all, int i) {
    return (fractal_walk){{all->dc[0][i], all->dc[1][i]},
                          {all->z[0][i], all->z[1][i]},
                          {all->d[0][i], all->d[1][i]},
                          {all->rate[0][i], all->rate[1][i]},
                          all->spread[i],
                          all->step[i],
                          all->count[i]};
}

static inline void put_walk(lanes *all, int i, fractal_walk walk) {
    all->dc[0][i] = walk.dc.re, all->dc[1][i] = walk.dc.im;
    all->z[0][i] = walk.z.re, all->z[1][i] = walk.z.im;
    all->d[0][i] = walk.d.re, all->d[1][i] = walk.d.im;
    all->rate[0][i] = walk.rate.re, all->rate[1][i] = walk.rate.im;
    all->spread[i] = walk.spread, all->step[i] = walk.step, all->count[i] = walk.count;
}

// Until some lane has finished, or has changed over to the orbit of 0. So far one load of the guide
// does for all of them.
COMPUTE_WIDEST_VECTORS FERRY_FLATTEN static void advance_in_step(const fractal_job *job,
                                                                 lanes *all) {
    const fractal_job own = *job;
    for (int step = own.start.count, in_step = 1; in_step; step++) {
        FERRY_INDEPENDENT_TURNS
        for (int i = 0; i < LANES; i++) {
            fractal_walk walk = walk_in(all, i);
            walk.step = walk.count = step;
            all->goes_on[i] = fractal_advance(&own, &walk);
            put_walk(all, i, walk);
        }
        for (int lane = 0; lane < LANES; lane++)
            in_step &= all->goes_on[lane] & (all->step[lane] == step + 1);
    }
}

// Until some lane has finished.
COMPUTE_WIDEST_VECTORS FERRY_FLATTEN static void advance_lanes(const fractal_job *job, lanes *all) {
    const fractal_job own = *job;
    for (int all_go_on = 1; all_go_on;) {
        FERRY_INDEPENDENT_TURNS
        for (int i = 0; i < LANES; i++) {
            fractal_walk walk = walk_in(all, i);
            all->goes_on[i] = fractal_advance(&own, &walk);
            put_walk(all, i, walk);
        }
        for (int lane = 0; lane < LANES; lane++)
            all_go_on &= all->goes_on[lane];
    }
}

// Starts a sample in each pixel, and lists those that have further to go. Gives how many they are.
static int start_walks(const fractal_job *job, int first, int count, int sample,
                       fractal_walk *walks, int *unfinished) {
    int left = 0;
    for (int group = 0; group < count; group += LANES) {
        lanes all;
        for (int i = 0; i < LANES; i++) {
            const int at = first + (group + i < count ? group + i : group);
            put_walk(&all, i, fractal_sample(job, at % job->width, at / job->width, sample));
        }
        advance_in_step(job, &all);
        for (int i = 0; i < LANES && group + i < count; i++) {
            walks[group + i] = walk_in(&all, i);
            unfinished[left] = group + i;
            left += all.goes_on[i];
        }
    }
    return left;
}

static void finish_walks(const fractal_job *job, fractal_walk *walks, const int *unfinished,
                         int count) {
    lanes all = {0};
    for (int taken = 0; taken < count;) {
        for (int i = 0; i < LANES && taken < count; i++) {
            if (all.goes_on[i])
                continue;
            if (taken >= LANES)
                walks[all.pixel[i]] = walk_in(&all, i);
            all.pixel[i] = unfinished[taken++], all.goes_on[i] = 1;
            put_walk(&all, i, walks[all.pixel[i]]);
        }
        if (taken < count)
            advance_lanes(job, &all);
    }
    // With no pixels left to fill the lanes, the last few go on alone.
    for (int i = 0; i < LANES && i < count; i++) {
        fractal_walk walk = walk_in(&all, i);
        while (all.goes_on[i] && fractal_advance(job, &walk)) {
        }
        walks[all.pixel[i]] = walk;
    }
}

// The pixels run on from row to row. Each stage has a loop of its own, so that the CPU can overlap
// one pixel's slow roots and logarithms with the next one's.
FERRY_FLATTEN static void draw_batch(const fractal_job *job, int first, int count) {
    fractal_walk walks[BATCH];
    int unfinished[BATCH];
    fractal_escape escapes[BATCH];
    float sums[BATCH][3] = {{0}};
    for (int sample = 0; sample < job->samples; sample++) {
        const int left = start_walks(job, first, count, sample, walks, unfinished);
        finish_walks(job, walks, unfinished, left);
        for (int i = 0; i < count; i++)
            escapes[i] = fractal_arrive(job, &walks[i]);
        for (int i = 0; i < count; i++)
            fractal_add_colour(escapes[i], sums[i]);
    }
    for (int i = 0; i < count; i++)
        job->rgba[first + i] = fractal_rgba(job, sums[i]);
}

static void fractal_pixel_on_cpu(const fractal_job *job, int width, int height) {
    const int pixels = width * height;
    int first = 0;
#pragma omp parallel for schedule(dynamic)
    for (first = 0; first < pixels; first += BATCH)
        draw_batch(job, first, pixels - first < BATCH ? pixels - first : BATCH);
}
