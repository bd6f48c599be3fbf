// The water's mesh is one fan round the eye, so it has no seams to crack. A place on it is (spoke,
// ring), each from 0 to 1. Rings widen with distance, so quads stay a few pixels across, and the
// spokes crowd into the part of the circle that is in view.
const float FAN_GROWTH = 6.4; // the last ring is e^6.4, or 600, times as far as the eye is high

float ring_radius(float ring) {
    return eye.y * (exp(FAN_GROWTH * ring) - 1.0);
}

// The metres from a ring to the one that is `rings` further out.
float ring_gap(float radius, float rings) {
    return (radius + eye.y) * FAN_GROWTH * rings;
}

vec2 spoke_direction(float spoke) {
    float side = 2.0 * spoke - 1.0, side4 = side * side * side * side;
    float bearing = fan_heading + side * (fan_focus + (PI - fan_focus) * side4 * side4 * side4);
    return vec2(sin(bearing), -cos(bearing));
}

// The visibility buffer holds a place packed into one number, its id, with the ring in the high
// bits. Of two places on one ray the nearer has the lower id, so no depth buffer is needed.
const uint NO_WATER = 0xffffffffu;
const vec2 ID_STEPS = vec2(32767, 131070);

uint id_of(vec2 place) {
    uvec2 steps = uvec2(clamp(place, 0.0, 1.0) * ID_STEPS + 0.5);
    return steps.y << 15 | steps.x;
}

vec2 place_of(uint id) {
    return vec2(id & 32767u, id >> 15) / ID_STEPS;
}
