// Surface nets, one element at a time. C and CUDA both compile this.
//
// Each edge of the grid that the surface crosses gets a quad, which joins the four cells round that
// edge. So the mesh is closed, with no table of cases. How many quads there are is known only once
// the field has been sampled, which is what splits the work:
//
//     sample   the field at every point
//     count    the crossings in each column; the host then adds the counts up
//     list     them, each column from where the ones before it end
//     build    a quad for each
#include "compute/stage.h"
#include "nets.h"

enum {
    SURFACE_QUADS_IN_ROW = 256 // they are built as a grid this wide
};

COMPUTE_ELEMENT surface_point surface_in_box(const surface_job *job, float x, float y, float z) {
    const float cell = 2 / (float)(job->size - 1);
    const surface_point p = {cell * x - 1, cell * y - 1, cell * z - 1};
    return p;
}

COMPUTE_ELEMENT float *surface_sample_at(const surface_job *job, int x, int y, int z) {
    return job->samples + x * job->strides[0] + y * job->strides[1] + z * job->strides[2];
}

COMPUTE_ELEMENT void surface_sample(const surface_job *job, int x, int y) {
    for (int z = 0; z < job->size; z++)
        *surface_sample_at(job, x, y, z) =
            surface_field_at(&job->field, surface_in_box(job, (float)x, (float)y, (float)z));
}
COMPUTE_EACH(surface_sample, surface_job)

// Gives the column's count of crossings, and lists them if there is a list. None is on a wall.
COMPUTE_ELEMENT uint32_t surface_walk(const surface_job *job, int x, int y, uint32_t *list) {
    uint32_t count = 0;
    for (int z = 0; z < job->size - 1 && x < job->size - 1 && y < job->size - 1; z++) {
        const float *here = surface_sample_at(job, x, y, z);
        for (int axis = 0; axis < 3; axis++) {
            if ((*here < 0) == (here[job->strides[axis]] < 0))
                continue;
            if (list)
                list[count] =
                    (uint32_t)x | (uint32_t)y << 10U | (uint32_t)z << 20U | (uint32_t)axis << 30U;
            count++;
        }
    }
    return count;
}

COMPUTE_ELEMENT void surface_count(const surface_job *job, int x, int y) {
    job->columns[y * job->size + x] = surface_walk(job, x, y, NULL);
}
COMPUTE_EACH(surface_count, surface_job)

COMPUTE_ELEMENT void surface_list(const surface_job *job, int x, int y) {
    surface_walk(job, x, y, job->edges + job->columns[y * job->size + x]);
}
COMPUTE_EACH(surface_list, surface_job)

// ---- Building -----------------------------------------------------------------------------------

// The mean of the places where the surface crosses the cell's twelve edges.
COMPUTE_ELEMENT surface_point surface_middle_of_cell(const surface_job *job, const int cell[3]) {
    float corners[8], sum[3] = {0, 0, 0}, crossings = 0;
    COMPUTE_UNROLL
    for (int i = 0; i < 8; i++)
        corners[i] = *surface_sample_at(job, cell[0] + i % 2, cell[1] + i / 2 % 2, cell[2] + i / 4);
    COMPUTE_UNROLL
    for (int edge = 0; edge < 12; edge++) {
        const int axis = edge / 4, step = 1 << axis,
                  from = edge % 4 % step + edge % 4 / step * 2 * step;
        if ((corners[from] < 0) == (corners[from + step] < 0))
            continue;
        for (int i = 0; i < 3; i++)
            sum[i] += i == axis ? corners[from] / (corners[from] - corners[from + step])
                                : (float)(from >> i & 1);
        crossings++;
    }
    return surface_in_box(job, (float)cell[0] + sum[0] / crossings,
                          (float)cell[1] + sum[1] / crossings, (float)cell[2] + sum[2] / crossings);
}

COMPUTE_ELEMENT float surface_field_beside(const surface_job *job, surface_point p, float x,
                                           float y, float z) {
    const surface_point moved = {p.x + x, p.y + y, p.z + z};
    return surface_field_at(&job->field, moved);
}

COMPUTE_ELEMENT int surface_rounded(float value) {
    return compute_floor(value + 0.5F);
}

// The normal is the field's own slope, which is smoother than the triangles.
COMPUTE_ELEMENT surface_vertex surface_vertex_of(const surface_job *job, const int cell[3]) {
    const surface_point p = surface_middle_of_cell(job, cell);
    const float h = 2e-3F, here = surface_field_at(&job->field, p);
    float x = surface_field_beside(job, p, h, 0, 0) - here,
          y = surface_field_beside(job, p, 0, h, 0) - here,
          z = surface_field_beside(job, p, 0, 0, h) - here;
    const float scale = 1 / sqrtf(x * x + y * y + z * z + 1e-20F);
    x *= scale, y *= scale, z *= scale;
    // Where the balls are deep, the vertex is far down a hole in them.
    const float openness = compute_clamp(1 + 2.4F * surface_balls(&job->field, p), 0, 1);
    const surface_vertex vertex = {(int16_t)surface_rounded(32767 * p.x),
                                   (int16_t)surface_rounded(32767 * p.y),
                                   (int16_t)surface_rounded(32767 * p.z),
                                   (int16_t)(32767 * openness),
                                   {(int8_t)surface_rounded(127 * x),
                                    (int8_t)surface_rounded(127 * y),
                                    (int8_t)surface_rounded(127 * z), 0}};
    return vertex;
}

COMPUTE_ELEMENT void surface_build(const surface_job *job, int column, int row) {
    const int index = row * SURFACE_QUADS_IN_ROW + column;
    if (index >= job->edge_count)
        return;
    const uint32_t edge = job->edges[index];
    const int from[3] = {(int)(edge & 1023U), (int)(edge >> 10U & 1023U),
                         (int)(edge >> 20U & 1023U)};
    const int axis = (int)(edge >> 30U);
    // The cells go round the edge anticlockwise as seen from outside.
    const bool leaves = *surface_sample_at(job, from[0], from[1], from[2]) < 0;
    const int first = (axis + (leaves ? 1 : 2)) % 3, second = 3 - axis - first;
    surface_vertex *corners = job->quads[index].corners;
    // One loop, so that a cell gives the same bits to every quad that shares it.
    COMPUTE_NO_UNROLL
    for (int i = 0; i < 4; i++) {
        int cell[3];
        for (int k = 0; k < 3; k++)
            cell[k] = from[k] - (k == first && (i == 1 || i == 2)) - (k == second && i >= 2);
        const surface_vertex vertex = surface_vertex_of(job, cell);
        corners[i] = vertex;
        if (i % 2 == 0)
            corners[4 + i / 2] = vertex;
    }
}
COMPUTE_EACH(surface_build, surface_job)
