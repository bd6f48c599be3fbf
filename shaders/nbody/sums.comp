// Adds up the stars' light. A star has the shape that blob.frag gives a point.
//
// GL's atomics take only whole numbers. So a pixel has 2 x 2 of those: its red, green, blue and
// dust, in steps of 1 / STEPS.
#include "nbody/star.glsl"

layout(std430, binding = 0) readonly buffer frame {
    uvec4 stars[];
};
uniform int star_count;
layout(r32ui) uniform uimage2D totals;

// A row of the group shares a star, and its threads take the pixels in turn.
void main() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    int number = int(group * gl_WorkGroupSize.y + gl_LocalInvocationID.y);
    if (number >= star_count)
        return;
    vec2 size = vec2(imageSize(totals) / 2);
    blob it = blob_of(stars[number], number, size.y);
    if (!all(lessThanEqual(abs(it.place.xyz), it.place.www)))
        return;
    // With the pixels' centres on whole numbers.
    vec2 middle = (0.5 * it.place.xy / it.place.w + 0.5) * size - 0.5;
    ivec2 first = ivec2(max(ceil(middle - it.radius), 0.0));
    ivec2 box = ivec2(min(floor(middle + it.radius), size - 1.0)) - first + 1;

    for (int i = int(gl_LocalInvocationID.x); i < box.x * box.y; i += int(gl_WorkGroupSize.x)) {
        ivec2 pixel = first + ivec2(i % box.x, i / box.x);
        vec2 from_middle = (vec2(pixel) - middle) / it.radius;
        float left = max(1.0 - dot(from_middle, from_middle), 0.0);
        uvec4 light = uvec4(it.peak * (left * left * left * STEPS) + 0.5);
        for (int part = 0; part < 4; part++)
            if (light[part] > 0u)
                imageAtomicAdd(totals, 2 * pixel + ivec2(part % 2, part / 2), light[part]);
    }
}
