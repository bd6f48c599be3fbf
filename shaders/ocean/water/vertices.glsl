// Where on the screen the waves have carried each vertex of the fan.
#include "ocean/scene.glsl"
#include "ocean/water/cascades.glsl"
#include "ocean/water/fan.glsl"

uniform vec2 pixels; // a texel for each vertex

vec4 shade(ivec2 texel, vec2 uv) {
    vec2 fan_quads = pixels - 1.0;
    // The last spoke is the first again, to the bit.
    vec2 place = vec2(texel.x % int(fan_quads.x), texel.y) / fan_quads;
    float radius = ring_radius(place.y);
    vec2 rest = eye.xz + radius * spoke_direction(place.x);

    // Waves shorter than the quads would only flicker, so the mipmap leaves them out.
    float quad_metres = 1.3 * ring_gap(radius, 1.0 / fan_quads.y);
    vec3 moved = -eye_drift();
    for (int i = 0; i < SHAPES; i++)
        moved += textureLod(cascades, vec3(cascade_uv(i, rest), FIRST_SHAPE + i),
                            cascade_level(i, quad_metres)).xyz;
    // Past the last ring the sea is a plane.
    moved *= 1.0 - smoothstep(0.92, 1.0, place.y);
    return view_projection * vec4(vec3(rest.x, 0, rest.y) + moved, 1);
}
