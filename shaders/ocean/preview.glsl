// The whole picture in one short shader, to show while software GL compiles the long ones. The sky
// has no clouds, and the sea is a plane that mirrors it at the slopes of the real waves.
#include "tone_curve.glsl"
#include "ocean/scene.glsl"
#include "ocean/sky/dome.glsl"
#include "ocean/water/cascades.glsl"
#include "ocean/water/fresnel.glsl"

uniform sampler2D air;

vec3 clear_sky(vec2 uv) {
    vec3 light = textureLod(air, uv, 0.0).rgb;
    return mix(light, vec3(luminance(light)), gloom());
}

vec4 shade(ivec2 texel, vec2 uv) {
    vec3 ray = ray_through(uv), skylight = clear_sky(vec2(dome_uv(sun).x + 0.25, 0.4));
    float mirror = 1.0;
    if (ray.y < 0.0) {
        float range = eye.y / -ray.y;
        vec3 normal = vec3(0, 1, 0);
        for (int i = 0; i < 3; i++) {
            vec3 place = vec3(cascade_uv(i, eye.xz + range * ray.xz), i);
            // Making mipmaps would take more shaders, so waves that are under a pixel fade instead.
            float texels = exp2(cascade_level(i, 0.3 * range * pixel_angle / -ray.y));
            normal += textureLod(cascades, place, 0.0).xyz / max(texels, 1.0);
        }
        // The slopes that face the eye hide the others.
        normal = normalize(normal - 0.1 * ray);
        mirror = fresnel(-dot(normal, ray));
        ray = reflect(ray, normal);
    }
    vec3 light = mix(vec3(0.02, 0.09, 0.11) * skylight, clear_sky(dome_uv(ray)), mirror);
    float exposure = mix(0.25, 0.13, gloom()) * pow(luminance(skylight), -0.75);
    return tone_map(exposure * light, texel);
}
