// The air round a spherical Earth. Lengths are in km, and the origin is on the sea.
const float EARTH = 6360.0;
const float SUN_POWER = 20.0;

// What a km at full density takes from red, green and blue. Ozone is what keeps dusk blue.
const vec3 RAYLEIGH = vec3(5.8, 13.5, 33.1) * 1e-3;
const vec3 OZONE = vec3(0.65, 1.88, 0.085) * 1.5e-3;

// Thicker haze than this is a low mist, which hides the distance and leaves the sun its colour.
float haze_per_km() {
    return 0.5 / max(visibility, 15.0);
}

float altitude(vec3 point) {
    return point.y + dot(point.xz, point.xz) / (2.0 * EARTH);
}

// How far a ray from the sea goes before it is so high.
float distance_to_altitude(vec3 ray, float height) {
    float rise = EARTH * max(ray.y, 0.0), reach = height * (2.0 * EARTH + height);
    return reach / (rise + sqrt(rise * rise + reach));
}

// Of air, haze and ozone.
vec3 densities(float height) {
    return vec3(exp(-height / vec2(8.0, 1.2)), max(1.0 - abs(height - 25.0) / 15.0, 0.0));
}

vec3 extinction(vec3 density) {
    return density.x * RAYLEIGH + density.y * haze_per_km() + density.z * OZONE;
}

vec3 sunlight_at(vec3 point) {
    const int STEPS = 12;
    float path = distance_to_altitude(sun, 60.0);
    vec3 passed = vec3(0);
    for (int i = 0; i < STEPS; i++) {
        float along = (float(i) + 0.5) / float(STEPS);
        passed += densities(max(altitude(point + sun * path * along * along), 0.0)) * 2.0 * along;
    }
    return SUN_POWER * exp(-extinction(passed * path / float(STEPS)));
}

// Henyey and Greenstein's share of light that turns by an angle. Droplets send most of it onwards.
float forward_scatter(float cosine, float forwardness) {
    float g2 = forwardness * forwardness, base = 1.0 + g2 - 2.0 * forwardness * cosine;
    return (1.0 - g2) / (4.0 * PI * base * sqrt(base));
}
