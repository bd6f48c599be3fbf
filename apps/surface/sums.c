#include "sums.h"

#include <cglm/cglm.h>

// A closed mesh's volume is that of the cones from the origin to its triangles.
static void add_triangle(const surface_vertex *vertices, double sums[SURFACE_SUMS]) {
    vec3 corners[3], normals = {0}, first, second, twice_area;
    for (int i = 0; i < 3; i++) {
        const surface_vertex *vertex = &vertices[i];
        glm_vec3_divs((vec3){vertex->x, vertex->y, vertex->z}, 32767, corners[i]);
        glm_vec3_muladds((vec3){vertex->normal[0], vertex->normal[1], vertex->normal[2]},
                         1.0F / (3 * 127), normals);
    }
    glm_vec3_sub(corners[1], corners[0], first);
    glm_vec3_sub(corners[2], corners[0], second);
    glm_vec3_cross(first, second, twice_area);
    sums[SURFACE_AREA] += (double)glm_vec3_norm(twice_area) / 2;
    sums[SURFACE_VOLUME] += (double)glm_vec3_dot(twice_area, corners[0]) / 6;
    sums[SURFACE_AGREEMENT] += (double)glm_vec3_dot(twice_area, normals) / 2;
}

void surface_sum(const surface_quad *quads, int count, double sums[SURFACE_SUMS]) {
    memset(sums, 0, SURFACE_SUMS * sizeof *sums);
    for (int i = 0; i < count; i++) {
        add_triangle(quads[i].corners, sums);
        add_triangle(quads[i].corners + 3, sums);
    }
}
