// The file formats that a demo writes: PNG, YUV4MPEG2 and NumPy's.
#pragma once

#include "base/output.h"
#include "demo/demo.h"

// With no path it takes the first unused name from STEM-001.png on, and says which.
bool demo_save_png(const char *path, const char *stem, ferry_picture picture);

bool demo_save_npy(const char *path, const size_t shape[DEMO_MAX_RANK], const float *values);

typedef struct demo_video {
    ferry_output output;
    uint8_t *planes;
} demo_video;

// `dt` sets the frame rate, so that the video plays in real time.
bool demo_video_open(demo_video *video, const char *path, ferry_extent size, double dt);
// A failure says why, and abandons the output.
void demo_video_add(demo_video *video, ferry_picture picture);
// Abandons the output, unless it was committed. Accepts a zeroed video.
void demo_video_close(demo_video *video);
