// Fills the visibility buffer as raster.vert and raster.frag do, with a thread for each quad.
// A data-centre GPU has little of the hardware that GL's own rasteriser runs on.
#include "ocean/scene.glsl"
#include "ocean/water/fan.glsl"

uniform sampler2D vertices;
layout(r32ui) uniform uimage2D ids;

struct corner {
    vec2 at; // in samples, with their centres on whole numbers
    float nearness;
    vec2 place;
};

corner corner_at(ivec2 vertex) {
    vec4 clip = texelFetch(vertices, vertex, 0);
    return corner((0.5 * clip.xy / clip.w + 0.5) * vec2(imageSize(ids)) - 0.5,
                  clip.w > 0.3 ? 1.0 / clip.w : 0.0,
                  vec2(vertex) / vec2(textureSize(vertices, 0) - 1));
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

void fill(corner a, corner b, corner c) {
    vec3 nearness = vec3(a.nearness, b.nearness, c.nearness);
    float area = cross2(b.at - a.at, c.at - a.at);
    // The back of a wave is always behind its front.
    if (area <= 0.0 || any(equal(nearness, vec3(0))))
        return;
    // GLSL does not say what becomes of a NaN, so the loops' ends are bounded as whole numbers too.
    ivec2 size = imageSize(ids);
    ivec2 first = max(ivec2(clamp(ceil(min(a.at, min(b.at, c.at))), 0.0, 1e6)), 0);
    ivec2 last = min(ivec2(clamp(floor(max(a.at, max(b.at, c.at))), -1.0, 1e6)), size - 1);

    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            vec2 to_a = a.at - vec2(x, y), to_b = b.at - vec2(x, y), to_c = c.at - vec2(x, y);
            vec3 weights = vec3(cross2(to_b, to_c), cross2(to_c, to_a), cross2(to_a, to_b));
            // Neighbours overlap a little, so that rounding leaves no gap between them.
            if (any(lessThan(weights, vec3(-1e-3 * area))))
                continue;
            weights *= nearness;
            vec2 place = mat3x2(a.place, b.place, c.place) * weights / dot(weights, vec3(1));
            imageAtomicMin(ids, ivec2(x, y), id_of(place));
        }
    }
}

void main() {
    ivec2 quad = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(quad, textureSize(vertices, 0) - 1)))
        return;
    corner near_right = corner_at(quad + ivec2(1, 0)), far_left = corner_at(quad + ivec2(0, 1));
    corner near_left = corner_at(quad), far_right = corner_at(quad + ivec2(1, 1));
    fill(far_left, near_left, far_right);
    fill(near_left, near_right, far_right);
}
