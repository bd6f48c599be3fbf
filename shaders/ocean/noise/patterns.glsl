// Flat noise that tiles, drawn once: where clouds are, where gusts are, and the lace of foam.
#include "ocean/seldom.glsl"
#include "ocean/noise/hash.glsl"

// Unrolled, these loops take NVIDIA's compiler four times as long. Other compilers ignore this.
#pragma optionNV(unroll none)

float gradient_noise(vec2 uv, int period, int salt) {
    vec2 position = uv * float(period), inside = fract(position);
    vec2 blend = inside * inside * (3.0 - 2.0 * inside);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 weight = mix(1.0 - blend, blend, vec2(corner));
        vec2 gradient = 2.4 * hash(ivec3(ivec2(position) + corner, 0), period, salt).xy - 1.2;
        sum += weight.x * weight.y * dot(gradient, inside - vec2(corner));
    }
    return sum;
}

float fractal(vec2 uv, int period, int octaves, int salt) {
    float sum = 0.0, amplitude = 0.6;
    for (int octave = 0; octave < octaves; octave++, amplitude *= 0.6)
        sum += amplitude * gradient_noise(uv, period << octave, salt + octave);
    return sum;
}

// Cells round some scattered points: 1 on the walls between them, and 0 in their middles.
float walls(vec2 uv, int period) {
    vec2 position = fract(uv) * float(period);
    float nearest = 2.0, next = 2.0;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(position) + ivec2(i % 3, i / 3) - 1;
        float apart = distance(position, vec2(cell) + hash(ivec3(cell, 0), period, period).xy);
        next = min(next, max(nearest, apart));
        nearest = min(nearest, apart);
    }
    return nearest * nearest / (next * next);
}

vec4 shade(ivec2 texel, vec2 uv) {
    keep_loops_rolled();
    vec2 swirled = uv + 0.06 * vec2(fractal(uv, 6, 5, 60), fractal(uv, 6, 5, 70));
    float lace = 0.36 * walls(swirled, 9) + 0.32 * walls(swirled, 23) + 0.26 * walls(swirled, 61) +
                 0.22 * walls(uv, 170) + 0.35 * fractal(uv, 4, 3, 80);
    vec2 weather = 0.5 + vec2(fractal(uv, 6, 5, 11), fractal(uv, 5, 5, 40));
    return clamp(vec4(weather, lace, 1), 0.0, 1.0);
}
