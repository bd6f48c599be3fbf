// A point sprite: a round blob, whose light adds up to 0.785 radius^2 times its peak.
flat in vec4 peak;
out vec4 light;

void main() {
    vec2 from_middle = 2.0 * gl_PointCoord - 1.0;
    float left = max(1.0 - dot(from_middle, from_middle), 0.0);
    light = peak * left * left * left;
}
