// The finished picture. The blurred light stands in for all the stars that are not simulated.
#include "tone_curve.glsl"

uniform sampler2D stars;
uniform sampler2D near_glow;
uniform sampler2D far_glow;
uniform sampler2D halo;
uniform float brightness;

// Four linear samples make a cubic spline, which hides the texels of a small image.
vec3 smoothly(sampler2D small, vec2 uv) {
    vec2 size = vec2(textureSize(small, 0)), corner = floor(uv * size - 0.5);
    vec2 t = uv * size - 0.5 - corner, s = 1.0 - t;
    vec2 upper = (1.0 + 3.0 * t + 3.0 * t * t - 2.0 * t * t * t) / 6.0;
    vec2 low = (corner + 0.5 - s * s * s / (6.0 - 6.0 * upper)) / size;
    vec2 high = (corner + 1.5 + t * t * t / (6.0 * upper)) / size;
    vec4 below = mix(textureLod(small, low, 0.0), textureLod(small, vec2(high.x, low.y), 0.0),
                     upper.x);
    vec4 above = mix(textureLod(small, vec2(low.x, high.y), 0.0), textureLod(small, high, 0.0),
                     upper.x);
    return mix(below, above, upper.y).rgb;
}

vec4 shade(ivec2 texel, vec2 uv) {
    vec4 sharp = texelFetch(stars, texel, 0), near = textureLod(near_glow, uv, 0.0);
    vec3 far = smoothly(far_glow, uv) + 0.7 * smoothly(halo, uv);
    // Dust takes more of the blue.
    vec3 let_through = exp(-(0.6 * sharp.a + 0.4 * near.a) * vec3(0.7, 1.0, 1.35));
    vec3 light = (0.42 * sharp.rgb + 0.5 * near.rgb) * mix(let_through, vec3(1), 0.15) + 0.2 * far;
    // A long exposure lifts the faintest light most.
    light += vec3(0.06, 0.07, 0.09) * far / sqrt(far.g + 0.004);
    return tone_map(brightness * light + vec3(0.0012, 0.0016, 0.0034), texel);
}
