#include "host.h"

#include "galaxy.h"

// Two galaxies that turn the way that they orbit, which is what draws out long tails. They pass
// each other after about 4 seconds, and then fall together.
static star colliding_star(rng *random, int index, int count) {
    const int second = index % 2;
    const float side = second ? -1 : 1, tilt = second ? 0.85F : -0.15F;
    star result = galaxy_star(random, index / 2, (count + 1 - second) / 2);
    glm_vec3_rotate(result.position, tilt, (vec3){0.8F, 0, 0.6F});
    glm_vec3_rotate(result.velocity, tilt, (vec3){0.8F, 0, 0.6F});
    glm_vec3_muladds((vec3){2.9F, 0, -0.3F}, side, result.position);
    glm_vec3_muladds((vec3){-0.42F, 0, 0.40F}, side, result.velocity);
    return result;
}

// In the usual units, where the mass is 1 and the energy is -1/4.
static star cluster_star(rng *random, int count) {
    star result = plummer_star(random, 1, 3 * GLM_PIf / 16, 20);
    const float weight = uniform(random);
    result.mass = (0.5F + weight) / (float)count;
    result.look = star_random_look(random, weight * weight);
    return result;
}

// Chenciner and Montgomery's orbit, whose period is 6.32591398.
static star eight_star(int index) {
    const float x = 0.97000436F, y = -0.24308753F, vx = -0.93240737F, vy = -0.86473146F;
    const star stars[] = {
        {{x, y, 0}, {-vx / 2, -vy / 2, 0}, 1, star_look(1, 0.45F, 0.12F, 0.62F)},
        {{-x, -y, 0}, {-vx / 2, -vy / 2, 0}, 1, star_look(0.2F, 0.5F, 1, 0.62F)},
        {{0, 0, 0}, {vx, vy, 0}, 1, star_look(1, 0.25F, 0.5F, 0.62F)},
    };
    return stars[index];
}

static void centre(const nbody_arrays *arrays) {
    double mass = 0, sums[6] = {0};
    for (int i = 0; i < arrays->count; i++) {
        const nbody_body body = arrays->bodies[i];
        const nbody_vector v = arrays->velocities[i];
        const float values[6] = {body.x, body.y, body.z, v.x, v.y, v.z};
        mass += (double)body.mass;
        for (int k = 0; k < 6; k++)
            sums[k] += (double)body.mass * (double)values[k];
    }
    for (int i = 0; i < arrays->count; i++) {
        nbody_body *body = &arrays->bodies[i];
        nbody_vector *v = &arrays->velocities[i];
        float *const values[6] = {&body->x, &body->y, &body->z, &v->x, &v->y, &v->z};
        for (int k = 0; k < 6; k++)
            *values[k] -= (float)(sums[k] / mass);
    }
}

void nbody_set_scene(nbody_scene scene, uint32_t seed, const nbody_arrays *arrays) {
    rng random = {seed};
    for (int i = 0; i < arrays->count; i++) {
        const star made = scene == NBODY_GALAXIES  ? colliding_star(&random, i, arrays->count)
                          : scene == NBODY_PLUMMER ? cluster_star(&random, arrays->count)
                                                   : eight_star(i);
        const float *at = made.position, *v = made.velocity;
        arrays->bodies[i] = (nbody_body){at[0], at[1], at[2], made.mass};
        arrays->velocities[i] = (nbody_vector){v[0], v[1], v[2], made.look};
    }
    centre(arrays);
}
