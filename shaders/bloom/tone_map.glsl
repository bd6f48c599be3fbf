// The finished picture. Alpha marks the line at --split.
#include "tone_curve.glsl"

uniform sampler2D bloomed;

vec4 shade(ivec2 texel, vec2 uv) {
    vec4 light = texelFetch(bloomed, texel, 0);
    return tone_map(light.rgb + 0.25 * light.a, texel);
}
