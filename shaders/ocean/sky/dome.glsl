// The sky as a texture: bearing across, and height up, with most of the rows near the horizon.
vec2 dome_uv(vec3 ray) {
    return vec2(atan(ray.x, -ray.z) / (2.0 * PI) + 0.5, sqrt(max(ray.y, 0.0)));
}

vec3 dome_ray(vec2 uv) {
    float bearing = 2.0 * PI * (uv.x - 0.5), up = uv.y * uv.y;
    return vec3(sin(bearing), 0, -cos(bearing)) * sqrt(1.0 - up * up) + vec3(0, up, 0);
}
