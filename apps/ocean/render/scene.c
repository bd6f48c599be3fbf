#include "render/scene.h"

#include <cglm/cglm.h>

#include "classic/patch.h"
#include "sea.h"

// The spectra's tails are as steep in any wind, but ripples are what the wind changes most. So they
// are drawn at the strength that gives Cox and Munk's variance of slopes.
static void set_ripples(ocean_scene *scene, const ocean_sea *sea) {
    const double measured = 0.003 + 0.00512 * sea->spectrum.wind_speed;
    const double waves = ocean_slope_variance(sea, 0) + ocean_slope_variance(sea, 1);
    const double ripples = ocean_slope_variance(sea, 2) + ocean_slope_variance(sea, 3);
    scene->ripple_strength =
        glm_clamp((float)sqrt(fmax(0.6 * measured - waves, 0) / ripples), 0.4F, 1.1F);
}

void ocean_scene_set_weather(ocean_scene *scene, const ocean_settings *settings) {
    const ocean_sea sea = ocean_sea_from(settings, 0);
    // classic.glsl puts the patch in the second cascade, and a shrunken copy in the last.
    const vec4 classic = {CLASSIC_PATCH_METRES, CLASSIC_PATCH_METRES, 1, 22.7F};
    for (int i = 0; i < OCEAN_CASCADES; i++)
        scene->patch_metres[i] =
            settings->preset == OCEAN_CLASSIC ? classic[i] : (float)sea.cascades[i].metres;
    scene->downwind[0] = (float)cos(sea.spectrum.direction);
    scene->downwind[1] = (float)sin(sea.spectrum.direction);
    scene->wave_height = (float)ocean_significant_height(&sea);
    set_ripples(scene, &sea);
    scene->depth = (float)sea.spectrum.depth;

    const float height = glm_rad((float)settings->sun_height);
    const float bearing = glm_rad((float)settings->sun_bearing);
    glm_vec3_copy((vec3){sinf(bearing) * cosf(height), sinf(height), -cosf(bearing) * cosf(height)},
                  scene->sun);
    scene->cloud_cover = (float)settings->clouds;
    scene->visibility = (float)settings->visibility;
}

// Clockwise from -z.
static float bearing_through(ocean_scene *scene, float x, float y) {
    vec4 ray;
    glm_mat4_mulv(scene->ray_from_clip, (vec4){x, y, 0, 1}, ray);
    return atan2f(ray[0], -ray[2]);
}

void ocean_scene_set_camera(ocean_scene *scene, const demo_camera *camera, int rows) {
    memcpy(scene->view_projection, camera->view_projection, sizeof(mat4));
    memcpy(scene->ray_from_clip, camera->ray_from_clip, sizeof(mat4));
    memcpy(scene->eye, camera->eye, sizeof(vec3));
    scene->pixel_angle = 2 * tanf(DEMO_FIELD_OF_VIEW / 2) / (float)rows;

    // The bottom corners of the picture are the furthest round from where the camera looks.
    scene->fan_heading = bearing_through(scene, 0, 0);
    const float widest = remainderf(bearing_through(scene, 1, -1) - scene->fan_heading, OCEAN_TAU);
    scene->fan_focus = fminf(1.35F * fabsf(widest) + 0.1F, GLM_PIf);
}
