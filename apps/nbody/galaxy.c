#include "galaxy.h"

uint32_t star_look(float red, float green, float blue, float brightness) {
    return (uint32_t)(255 * red) | (uint32_t)(255 * green) << 8U | (uint32_t)(255 * blue) << 16U |
           (uint32_t)(255 * brightness) << 24U;
}

uint32_t star_random_look(rng *random, float blueness) {
    const float blue = glm_clamp_zo(blueness + 0.15F * normal(random));
    const float brightness = fminf(0.32F - 0.062F * logf(uniform(random)), 0.85F);
    return star_look(fminf(1, 1.75F - 1.5F * blue), 0.72F - 0.7F * (blue - 0.5F) * (blue - 0.5F),
                     fminf(1, 0.16F + 1.2F * blue), brightness);
}

// The share of its mass that the sphere has within r of its middle.
static float plummer_within(float r, float radius) {
    return powf(1 + radius * radius / (r * r), -1.5F);
}

star plummer_star(rng *random, float mass, float radius, float farthest) {
    const float share = uniform(random) * plummer_within(farthest, radius);
    const float r = radius / sqrtf(powf(share, -2.0F / 3) - 1);
    // Its speed, as a fraction q of what it would need to escape, has density q^2 (1 - q^2)^3.5.
    float q = uniform(random);
    while (0.1F * uniform(random) > q * q * powf(1 - q * q, 3.5F))
        q = uniform(random);
    star result = {.mass = 1};
    any_direction(random, r, result.position);
    any_direction(random, q * sqrtf(2 * mass / hypotf(r, radius)), result.velocity);
    return result;
}

// ---- A spiral galaxy: a thin disc and a bulge, in a halo of dark matter -------------------------

static const float halo_mass = 3, halo_radius = 1.5F, halo_edge = 7;
static const float bulge_mass = 0.14F, bulge_radius = 0.16F;
static const float disc_mass = 0.35F, disc_scale = 0.5F, disc_edge = 2.3F;
static const float core_mass = 0.01F;

// The part that each body after the core belongs to, in turn. Few and heavy ones make the halo, so
// that most are left to be seen.
static const char parts[] = "HYOBYHDYOHYDBOYH";

static int count_of(const char *wanted, int bodies) {
    const int turn = (int)strlen(parts);
    int count = 0;
    for (int i = 0; i < turn; i++)
        count += strchr(wanted, parts[i]) ? (bodies + turn - 1 - i) / turn : 0;
    return count;
}

// The disc counts as a sphere, which is near enough beside the halo.
static float circular_speed(float r) {
    const float x = r / disc_scale;
    const float within =
        halo_mass * plummer_within(r, halo_radius) / plummer_within(halo_edge, halo_radius) +
        bulge_mass * plummer_within(r, bulge_radius) + core_mass +
        1.15F * disc_mass * (1 - (1 + x) * expf(-x));
    return sqrtf(within * r / (r * r + 0.005F));
}

// Young stars and dust keep to two trailing arms, and old stars have wandered out of them.
static star disc_star(rng *random, float arm_width, float arm_lead, float spread) {
    float r = disc_edge;
    while (r >= disc_edge * (0.7F + 0.3F * uniform(random))) {
        r = -spread * disc_scale * logf(uniform(random));
        r -= spread * disc_scale * logf(uniform(random));
    }
    const float arm = uniform(random) < 0.5F ? 0 : GLM_PIf;
    const float angle = arm + arm_lead - 2.6F * logf(r + 0.1F) + arm_width * normal(random);
    const float speed = circular_speed(r);
    star result = {{r * cosf(angle), 0.02F * normal(random), r * sinf(angle)},
                   {-speed * sinf(angle), 0, speed * cosf(angle)}};
    for (int axis = 0; axis < 3; axis++)
        result.velocity[axis] += 0.03F * fminf(arm_width + 0.6F, 1.5F) * normal(random);
    return result;
}

star galaxy_star(rng *random, int index, int count) {
    if (index == 0)
        return (star){.mass = core_mass, .look = star_look(1, 0.8F, 0.5F, 0.9F)};
    const char part = parts[(size_t)(index - 1) % strlen(parts)];
    star result;
    if (part == 'H') {
        result = plummer_star(random, 1.2F * halo_mass, halo_radius, halo_edge);
        result.mass = halo_mass / (float)count_of("H", count - 1);
    } else if (part == 'B') {
        result = plummer_star(random, 1.7F * bulge_mass, bulge_radius, 1);
        result.mass = bulge_mass / (float)count_of("B", count - 1);
        result.look = star_random_look(random, 0.08F);
    } else {
        result = part == 'O' ? disc_star(random, 0.9F, 0, 1.05F)
                             : disc_star(random, part == 'Y' ? 0.42F : 0.13F,
                                         part == 'Y' ? 0 : -0.3F, 1.2F);
        result.mass = disc_mass / (float)count_of("YOD", count - 1);
        result.look = star_random_look(random, part == 'Y' ? 0.97F : 0.36F);
        if (part == 'D')
            result.look = star_look(0, 0, 0, 0.5F);
        else if (part == 'Y' && uniform(random) < 0.03F)
            result.look = star_look(1, 0.16F, 0.36F, 0.62F); // hydrogen, glowing round new stars
    }
    return result;
}
