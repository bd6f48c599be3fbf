// The sky as the camera sees it. It is kept until the camera moves.
#include "ocean/scene.glsl"
#include "ocean/sky/clouds.glsl"

uniform sampler2D panorama;

vec4 shade(ivec2 texel, vec2 uv) {
    vec3 ray = ray_through(uv);
    if (ray.y < -4.0 * pixel_angle)
        return vec4(0);
    vec4 sky = textureLod(panorama, dome_uv(ray), 0.0);
    for (int i = 0; i < int(!rough_sky); i++) // software GL skips a loop, but never a branch
        sky = sky_along(ray);

    float from_sun = distance(ray, sun);
    // So bright an edge has to fade over a few pixels, or it would show their corners.
    float disc = exp(-2.5 * max(from_sun - 0.006, 0.0) / pixel_angle);
    float aureole = 0.25 * exp(-from_sun / 0.012) + 0.03 * exp(-from_sun / 0.06);
    return vec4(sky.rgb + sky.a * sunlight_at(vec3(0)) * (30.0 * disc + aureole), 1);
}
