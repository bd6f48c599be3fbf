// The stars as GL's points.
#include "nbody/star.glsl"

layout(location = 0) in uvec4 star;
uniform vec2 pixels;
flat out vec4 peak;

void main() {
    blob it = blob_of(star, gl_VertexID, pixels.y);
    gl_Position = it.place;
    gl_PointSize = 2.0 * it.radius;
    peak = it.peak;
}
