// Fills the visibility buffer by GL's own rasteriser: a strip for each ring, the farthest first.
uniform sampler2D vertices;
out vec2 place;

void main() {
    ivec2 quads = textureSize(vertices, 0) - 1;
    ivec2 vertex = ivec2(gl_VertexID >> 1, quads.y - gl_InstanceID - (gl_VertexID & 1));
    place = vec2(vertex) / vec2(quads);
    gl_Position = texelFetch(vertices, vertex, 0);
    gl_Position.z = gl_Position.w - 0.6; // clips what is within 0.3 m, and nothing beyond
}
