// One triangle that covers the image.
out vec2 image_uv;

void main() {
    image_uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * image_uv - 1.0, 0, 1);
}
