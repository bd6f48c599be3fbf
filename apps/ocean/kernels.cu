// The ocean's stages, each for one cell or point. Rows count through all the cascades.
#include "compute/stage.h"
#include "surface.h"

// A half plane has sea.size rows of `pitch` cells.
typedef struct ocean_job {
    ocean_sea sea;
    int pitch;
    uint64_t now;
    float foam_left; // the share that outlasts the step

    ocean_train *trains;      // [cascade][row][nx]
    compute_complex *spectra; // [field][cascade][row][nx]
    float *state;
    compute_texel *frame;
} ocean_job;

COMPUTE_ELEMENT void ocean_tune(const ocean_job *job, int nx, int row) {
    ocean_tune_train(&job->sea, ocean_cell_at(nx, row, job->sea.size), job->now,
                     &job->trains[row * job->pitch + nx]);
}

COMPUTE_ELEMENT void ocean_make_spectra(const ocean_job *job, int nx, int row) {
    const int size = job->sea.size, cell = row * job->pitch + nx;
    ocean_write_spectra(&job->sea, ocean_cell_at(nx, row, size), &job->trains[cell], job->now,
                        &job->spectra[cell], OCEAN_CASCADES * (size_t)size * (size_t)job->pitch);
}

COMPUTE_ELEMENT void ocean_make_surface(const ocean_job *job, int x, int row) {
    const int size = job->sea.size;
    ocean_write_point(&job->sea, row / size, (size_t)row * (size_t)size + (size_t)x, job->foam_left,
                      job->state, job->frame);
}

COMPUTE_EACH(ocean_tune, ocean_job)
COMPUTE_EACH(ocean_make_spectra, ocean_job)
COMPUTE_EACH_IN_BLOCKS(ocean_make_surface, ocean_job, 128, 1)
