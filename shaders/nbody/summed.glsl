// The light that sums.comp added up, as far as a half float can hold it.
uniform usampler2D sums;

vec4 shade(ivec2 texel, vec2 uv) {
    vec4 light;
    for (int part = 0; part < 4; part++)
        light[part] = float(texelFetch(sums, 2 * texel + ivec2(part % 2, part / 2), 0).r);
    return min(light / STEPS, 6e4);
}
