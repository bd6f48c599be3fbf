// Three texels that sum up the sky: the sun as it reaches the sea; the rest of the dome, with the
// exposure that suits both; and the sun as it would be with no clouds.
#include "ocean/scene.glsl"
#include "ocean/seldom.glsl"
#include "ocean/sky/atmosphere.glsl"
#include "ocean/sky/dome.glsl"

// Unrolled, these loops take NVIDIA's compiler four times as long. Other compilers ignore this.
#pragma optionNV(unroll none)

uniform sampler2D panorama;

vec4 shade(ivec2 texel, vec2 uv) {
    keep_loops_rolled();
    const int RAYS = 256;
    vec3 skylight = vec3(0);
    for (int i = 0; i < RAYS; i++) {
        vec2 on_spiral = vec2(0.618034 * float(i), 0.15 + 0.8 * float(i) / float(RAYS));
        skylight += textureLod(panorama, on_spiral, 1.0).rgb / float(RAYS);
    }
    vec3 clear_sun = sunlight_at(vec3(0));
    vec3 sunlight = clear_sun * textureLod(panorama, dome_uv(sun), 1.0).a;
    // Under a full sky, what comes through a gap lights only a part of the sea.
    sunlight *= 1.0 - 0.75 * gloom();

    // Like an eye, it makes up for most of the change in the light, so gloom still looks gloomy.
    float brightness = luminance(skylight) + 0.004 * luminance(sunlight);
    float exposure = 0.30 * (1.0 - 0.15 * gloom()) * pow(brightness, -0.75);
    return texel.x == 1 ? vec4(skylight, exposure) : vec4(texel.x == 0 ? sunlight : clear_sun, 1);
}
