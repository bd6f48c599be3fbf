// The dye glows, and is lit as if it lay as thick as it is strong, which brings out its folds.
#include "tone_curve.glsl"

uniform sampler2D dye;
uniform sampler2D tracers;
uniform vec2 pixels;
uniform float tracer_light;

float thickness(vec3 ink) {
    return sqrt(ink.r + ink.g + ink.b + 0.01);
}

vec4 shade(ivec2 texel, vec2 uv) {
    vec3 specks = tracer_light * texelFetch(tracers, texel, 0).rgb;
#if HAS_DYE
    // A cell's value belongs at its corner, and a texel's at its middle.
    float cell = 1.0 / float(textureSize(dye, 0).x);
    vec2 at = (uv - 0.5) * pixels / max(pixels.x, pixels.y) + 0.5 + 0.5 * cell;
    vec3 left = textureLod(dye, at + cell * vec2(-0.75, 0), 0.0).rgb;
    vec3 right = textureLod(dye, at + cell * vec2(0.375, -0.65), 0.0).rgb;
    vec3 above = textureLod(dye, at + cell * vec2(0.375, 0.65), 0.0).rgb;
    vec3 ink = (left + right + above) / 3.0;

    vec3 heights = vec3(thickness(left), thickness(right), thickness(above));
    vec2 slope = vec2(dot(heights, vec3(-0.89, 0.445, 0.445)), dot(heights, vec3(0, -0.77, 0.77)));
    vec3 normal = normalize(vec3(-0.011 * slope / cell, 1));
    float lit = max(dot(normal, vec3(-0.45, 0.55, 0.7)), 0.0);
    float gleam = pow(max(dot(normal, vec3(-0.27, 0.33, 0.905)), 0.0), 60.0);
    vec3 light = ink * (0.3 + 0.85 * lit) + gleam * 0.25 * (ink + ink.gbr + ink.brg);
    light += specks * (0.07 + 0.5 * (ink + ink.gbr * 0.5 + ink.brg * 0.5));
#else
    vec3 light = 1.8 * specks;
#endif
    return tone_map(light + vec3(0.002, 0.003, 0.007), texel);
}
