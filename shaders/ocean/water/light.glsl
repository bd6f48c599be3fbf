// The light that leaves the water towards the eye.
#include "ocean/sky/dome.glsl"
#include "ocean/water/facet.glsl"

uniform sampler2D panorama;
uniform sampler2D lights;

#include "ocean/water/fresnel.glsl"

vec3 normal_of(vec2 slope) {
    return normalize(vec3(-slope.x, 1, -slope.y));
}

// The mirrored sky, and the share of the light that is mirrored. The slopes within a pixel are
// normally distributed, and those that face the eye fill more of it. That is why a rough sea stays
// dark out to the horizon, where a flat one would be as bright as the sky.
vec4 mirrored_sky(facet water, vec3 to_eye, vec3 skylight) {
    vec2 away = -normalize(to_eye.xz + 1e-6);
    float deviation = sqrt(0.5 * water.variance);
    float level = log2(0.1 * deviation * float(textureSize(panorama, 0).x) + 1.0);
    float middle = 1.1 * saturate(1.0 - 0.5 * (to_eye.y + dot(water.slope, away)) / deviation);

    vec4 sum = vec4(0);
    for (int i = 0; i < TILTS; i++) {
        float tilt = middle + (float(i) - 0.5 * float(TILTS - 1)) * 2.6 / float(TILTS);
        vec3 normal = normal_of(water.slope + away * deviation * tilt);
        // A facet that faces away is hidden, and what hides it is one seen edge on.
        normal = normalize(normal + to_eye * max(0.04 - dot(normal, to_eye), 0.0));
        vec3 ray = reflect(-to_eye, normal);
        // A ray that goes down meets the next wave, which mirrors less of a higher sky.
        float mirror = fresnel(dot(normal, to_eye));
        mirror *= mix(0.35, 1.0, smoothstep(-0.12, 0.06, ray.y));
        ray.y = abs(ray.y) + 0.5 * deviation;
        vec3 sky = textureLod(panorama, dome_uv(ray), thrifty_level(level)).rgb;
        // The dome's texels pinch together overhead.
        sky = mix(sky, 0.6 * skylight, smoothstep(0.6, 0.95, ray.y));
        sum += mirror * vec4(sky, 1);
    }
    return sum / float(TILTS);
}

// Smith's measure of how much of a rough surface hides itself from a direction.
float hidden(vec3 direction, float deviation) {
    float steepness = max(direction.y, 1e-3) / (deviation * length(direction.xz) + 1e-6);
    return exp(-1.9 * steepness) / (3.545 * steepness);
}

// The sun's glitter is the chance that a facet is tilted just so as to mirror it into the eye.
float glitter(facet water, vec3 to_eye) {
    vec3 halfway = normalize(to_eye + sun);
    vec2 miss = -halfway.xz / max(halfway.y, 0.02) - water.slope;
    float variance = water.variance + 1e-4, deviation = sqrt(variance);
    float chance = exp(-dot(miss, miss) / variance) / (PI * variance);
    float facing = max(to_eye.y - dot(water.slope, to_eye.xz), 0.0) + 0.35 * deviation + 0.02;
    float upright2 = halfway.y * halfway.y;
    return fresnel(dot(halfway, to_eye)) * chance /
           ((4.0 * facing * upright2 * upright2 + 1e-4) * (1.0 + hidden(sun, 0.2)));
}

// Light that entered the water and comes back out: deep blue, and greener over a shallow floor.
vec3 from_below(facet water, vec3 to_eye, vec3 sunlight, vec3 skylight) {
    // Slopes that face the sun let more in, which is all that shows the waves from above.
    float sunward = dot(normal_of(water.wave_slope).xz, sun.xz) * mix(0.5, 2.0, to_eye.y);
    vec3 daylight = skylight + sunlight / PI * saturate(sun.y + sunward);

    vec3 sand = vec3(0.10, 0.20, 0.17) * exp(-depth * vec3(0.7, 0.15, 0.13));
    vec3 colour = vec3(0.003, 0.052, 0.092) + sand;
    // A slope that faces the eye gives a view down into darker water.
    float looking_down = saturate(dot(normal_of(water.slope), to_eye));
    colour *= 1.25 - looking_down * (1.5 - 0.8 * looking_down);
    return daylight * (colour + vec3(0.025, 0.09, 0.095) * water.bubbles);
}

// Light that has had only a thin crest to cross, and has lost little but its red.
vec3 through_crest(facet water, vec3 to_eye, vec3 sunlight, vec3 skylight) {
    float backlit = pow(saturate(0.5 - 0.5 * dot(to_eye, sun)), 3.0);
    float leaning = saturate(0.12 - 2.0 * dot(mix(water.wave_slope, water.slope, 0.7), to_eye.xz));
    float crest2 = water.crest * water.crest;
    float thin = crest2 / (1.0 + 0.8 * crest2) * leaning * wave_height / (wave_height + 0.8);
    vec3 behind = 0.055 * backlit * sunlight + (0.8 + 1.1 * cloud_cover) * skylight;
    return vec3(0.075, 0.60, 0.60) * thin * behind;
}

vec3 water_light(strip pixel) {
    facet water = facet_of(pixel);
    vec3 sunlight = texelFetch(lights, ivec2(0, 0), 0).rgb;
    vec3 skylight = texelFetch(lights, ivec2(1, 0), 0).rgb;
    vec3 to_eye = eye + eye_drift() - water.position;
    float range = length(to_eye);
    to_eye /= range;

    vec4 mirrored = mirrored_sky(water, to_eye, skylight);
    vec3 within = from_below(water, to_eye, sunlight, skylight) +
                  through_crest(water, to_eye, sunlight, skylight);
    vec3 light = mirrored.rgb + (1.0 - mirrored.a) * within +
                 sunlight * min(0.13 * glitter(water, to_eye), 12.0);

    float sunlit = saturate(0.7 * dot(normal_of(water.slope), sun) + 0.15);
    light = mix(light, 2.0 * skylight + sunlight * sunlit / PI, water.foam);

    vec3 haze = textureLod(panorama, vec2(dome_uv(-to_eye).x, 0), 0.0).rgb;
    return mix(haze, light, exp(-3e-3 * range / visibility));
}
