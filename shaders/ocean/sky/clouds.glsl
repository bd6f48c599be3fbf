// Clouds as a volume, which a ray crosses in steps.
#include "ocean/sky/atmosphere.glsl"
#include "ocean/sky/dome.glsl"

uniform sampler2D air;
uniform sampler2D patterns;
uniform sampler3D billows;

const float CLOUD_BASE = 1.1, CLOUD_TOP = 2.9;

// Above 0 where there may be cloud. It thins with height, so each cloud is a heap on a flat base.
float cloud_mass(vec3 point) {
    float rise = (altitude(point) - CLOUD_BASE) / (CLOUD_TOP - CLOUD_BASE);
    float weather = textureLod(patterns, point.xz / 34.0 + vec2(0.3, 0.9) * cloud_cover, 0.0).r;
    float mass = min(weather + mix(-0.95, -0.15, sqrt(cloud_cover)), 0.4);
    // A gap is kept round the sun, or a low one would never be seen.
    vec3 from_sun = (normalize(point) - sun) * vec3(1, 2.5, 1) / (0.13 + 0.25 * sun.y);
    float in_gap = 0.16 * (cloud_cover * cloud_cover - 1.0);
    mass = mix(mass, min(mass, in_gap), exp(-dot(from_sun, from_sun)));
    return mass - 0.42 * rise * rise - 0.05 * rise - 0.35 * saturate(1.0 - 7.0 * rise);
}

// The same with billows on it, and smaller billows on those.
float cloud_shape(vec3 point, int octaves) {
    float shape = cloud_mass(point), size = 3.1, strength = 0.55;
    for (int i = 0; i < octaves && shape > -0.25 * strength; i++, size *= 0.24, strength *= 0.42)
        shape += strength * (textureLod(billows, point / size, 0.0).r - 0.54);
    return shape;
}

// What a km takes from a ray.
float cloud_density(float shape) {
    return 26.0 * smoothstep(0.0, 0.14, shape);
}

float cloud_towards_sun(vec3 point) {
    // However many the steps are, they grow from 40 m to about a km.
    float sum = 0.0, stride = 0.04, reached = 0.0, growth = pow(28.0, 1.0 / float(LIGHT_STEPS - 1));
    for (int i = 0; i < LIGHT_STEPS; i++, reached += stride, stride *= growth) {
        vec3 middle = point + sun * (reached + 0.5 * stride);
        sum += stride * cloud_density(cloud_shape(middle, i < 2 ? 2 : 1));
    }
    return sum;
}

// The cloud that a ray sees. Each part counts by how much of the ray it stops.
struct clouds {
    float cover;
    float range;
    float lit_once;  // by sunlight that comes straight to it
    float lit_often; // by sunlight that has been scattered on the way, which gets much further in
    float open;      // to the sky
};

clouds clouds_along(vec3 ray) {
    clouds seen = clouds(0.0, 0.0, 0.0, 0.0, 0.0);
    float along = distance_to_altitude(ray, CLOUD_BASE), end = distance_to_altitude(ray, CLOUD_TOP);
    for (int i = 0; i < CLOUD_STEPS && along < end && seen.cover < 0.998; i++) {
        vec3 point = ray * along;
        float shape = cloud_shape(point, LIGHT_STEPS > 3 ? 3 : 2);
        // Steps are long through clear air, and shorten as they near a cloud.
        float finest = along * 0.7 / float(CLOUD_STEPS);
        along += finest * (1.0 + 25.0 * max(-shape, 0.0));
        if (shape <= 0.0)
            continue;
        // A cloud that one step could make opaque would show the steps as bands.
        float thickness = cloud_density(shape) * min(finest, 0.05);
        float stopped = (1.0 - seen.cover) * (1.0 - exp(-thickness));
        float shade = cloud_towards_sun(point);
        float overhead = 30.0 * max(cloud_shape(point + vec3(0, 0.25, 0), 1), 0.0);
        seen.cover += stopped;
        seen.range += stopped * along;
        seen.lit_once += stopped * exp(-shade);
        seen.lit_often += stopped / (1.0 + 0.3 * shade + 0.01 * shade * shade);
        seen.open += stopped * (0.1 + 0.9 / (1.0 + 0.4 * overhead));
    }
    seen.range /= max(seen.cover, 1e-4);
    return seen;
}

// The light of the sky along a ray, without the sun's disc, and how much of that would get through.
vec4 sky_along(vec3 ray) {
    clouds seen = clouds_along(ray);
    float cosine = dot(ray, sun);
    vec3 sunlight = sunlight_at(ray * seen.range + vec3(0, 0.6, 0));
    sunlight = mix(sunlight, 0.6 * vec3(luminance(sunlight)), 0.7 * gloom());
    vec3 skylight = 1.3 * textureLod(air, vec2(dome_uv(sun).x + 0.25, 0.55), 0.0).rgb;
    skylight = mix(skylight, luminance(skylight) * vec3(0.8, 1.03, 1.25), 0.3 + 0.7 * cloud_cover);
    vec3 cloud = skylight * seen.open +
                 sunlight * (0.5 * seen.lit_once * forward_scatter(cosine, 0.75) +
                             seen.lit_often * (0.085 + 0.35 * forward_scatter(cosine, 0.45)));

    // Under a full sky the air itself is in shadow.
    vec3 clear = textureLod(air, dome_uv(ray), 0.0).rgb;
    vec3 haze = mix(clear, skylight * (0.4 + forward_scatter(cosine, 0.6)), gloom());
    float loss_per_km = 0.012 + 1.0 / visibility;
    clear = mix(clear, haze, 1.0 - exp(-2.0 * loss_per_km * distance_to_altitude(ray, CLOUD_BASE)));
    vec3 light = (1.0 - seen.cover) * clear +
                 mix(seen.cover * haze, cloud, exp(-loss_per_km * seen.range));
    // At the horizon there is only haze, which the sea fades into.
    return vec4(mix(haze, light, smoothstep(0.0, 0.012, ray.y)),
                smoothstep(0.005, 1.0, 1.0 - seen.cover));
}
