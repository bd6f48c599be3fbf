// Tone mapping: from HDR light, which has no upper limit, to a screen's colours.
vec4 tone_map(vec3 light, ivec2 pixel) {
    // An S-curve as film has: a toe that deepens shadows, and a shoulder that never quite clips.
    vec3 lifted = pow(max(light, 0.0), vec3(1.45));
    vec3 exposed = lifted / (lifted + 0.42);
    // Dithering: half a step of noise hides the bands that 8 bits would leave in a smooth sky.
    float dither = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(pow(exposed, vec3(1.0 / 2.2)) + dither / 255.0, 1);
}
