// What the ocean's shaders are told, laid out as the uniform block in scene.glsl.
#pragma once

#include "settings.h"

typedef struct ocean_scene {
    mat4 view_projection;
    mat4 ray_from_clip;
    vec3 eye;
    float pixel_angle; // radians

    vec4 patch_metres; // of each cascade
    vec2 downwind;
    float wave_height;     // the significant one, in metres
    float ripple_strength; // scales the slopes of the last two cascades
    vec3 sun;              // the direction to it
    float depth;           // metres

    float cloud_cover;
    float visibility;  // km
    float fan_heading; // the bearing of the mesh's middle spoke
    float fan_focus;   // how far to each side its spokes stay close together
    int32_t rough_sky; // whether the backdrop may be a blurred stand-in
} ocean_scene;

void ocean_scene_set_weather(ocean_scene *scene, const ocean_settings *settings);

// `rows` is the height that the picture is drawn at.
void ocean_scene_set_camera(ocean_scene *scene, const demo_camera *camera, int rows);
