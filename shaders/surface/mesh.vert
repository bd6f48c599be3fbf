layout(location = 0) in vec4 vertex; // its place, and its ambient occlusion (1 is open)
layout(location = 1) in vec3 vertex_normal;
uniform mat4 view_projection;
out vec4 place;
out vec3 normal;

void main() {
    place = vertex;
    normal = vertex_normal;
    gl_Position = view_projection * vec4(vertex.xyz, 1);
}
