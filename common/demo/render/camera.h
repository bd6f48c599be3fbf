// A camera that orbits a point. Y is up, and angles are in radians.
#pragma once

#include <cglm/types.h>

#include "base/extent.h"

#define DEMO_FIELD_OF_VIEW 0.7853982F // from the bottom of the picture to the top

typedef struct demo_orbit {
    vec3 target;
    float distance;
    float yaw;   // 0 looks along -z
    float pitch; // how far the eye is above the target
    float min_pitch;
    float min_distance;
    float max_distance;
    float far_plane;
    float least_aspect; // in a narrower picture the eye steps back, to keep the sides in view
} demo_orbit;

typedef struct demo_camera {
    mat4 view_projection;
    mat4 ray_from_clip; // takes a point on the screen to the direction that it looks in
    vec3 eye;
    double seconds;  // since the simulation started
    bool is_hurried; // the user is waiting, so what is slow to draw may be left rough
    const struct demo_tints *tints; // NULL unless the picture is tinted by part: see tint.h
} demo_camera;

// `right` and `down` are a drag, in heights of the window. `zoom` counts notches of the wheel.
void demo_orbit_move(demo_orbit *orbit, float right, float down, float zoom);

// `covered` is the share of the picture's width that the panel hides, from the left. An orbit that
// has a `least_aspect` has a subject to keep in view, and frames it in the rest.
demo_camera demo_orbit_camera(const demo_orbit *orbit, ferry_extent picture, float covered);
