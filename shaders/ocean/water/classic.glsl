// Turns the classic ocean's three planes into the layers that the other presets send.
//
// Phillips's slopes look alike at every scale, so a shrunken copy of the patch can stand in for the
// ripples that its grid is too coarse to hold.
uniform sampler2DArray planes;

float plane(ivec2 texel, int index) {
    return texelFetch(planes, ivec3(texel, index), 0).r;
}

vec4 shade(ivec2 texel, vec2 uv) {
    if (layer == 5)
        return vec4(0, plane(texel, 0), 0, 0);
    vec2 slope = vec2(plane(texel, 1), plane(texel, 2));
    return layer == 1 || layer == 3 ? vec4(-slope.x, 0, -slope.y, dot(slope, slope)) : vec4(0);
}
