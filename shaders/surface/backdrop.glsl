// A dark background, with a pool of light behind the mesh.
#include "tone_curve.glsl"

vec4 shade(ivec2 texel, vec2 uv) {
    vec2 from_light = uv - vec2(0.5, 0.55);
    float pool = 1.0 / (1.0 + 9.0 * dot(from_light, from_light));
    return tone_map(vec3(0.035, 0.06, 0.095) * pool * pool + vec3(0.003, 0.004, 0.008), texel);
}
