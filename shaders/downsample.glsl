// A pass that makes a blurred copy of the previous image, a quarter as wide.
uniform sampler2D previous;

vec4 shade(ivec2 texel, vec2 uv) {
    vec2 stride = 2.0 / vec2(textureSize(previous, 0));
    vec4 sum = vec4(0);
    float weights = 0.0;
    for (int i = 0; i < 36; i++) {
        vec2 offset = vec2(i % 6, i / 6) - 2.5;
        float weight = exp(-0.28 * dot(offset, offset));
        sum += weight * textureLod(previous, uv + offset * stride, 0.0);
        weights += weight;
    }
    return sum / weights;
}
