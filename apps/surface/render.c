// Drawing the mesh. How many vertices there are follows from how many bytes arrived.
#include "demo/render/graph.h"
#include "nets.h"
#include "shaders.h"
#include "surface.h"

enum {
    BACKDROP,
    MESH,
};

static demo_graph_desc describe(const demo_setup *setup) {
    return (demo_graph_desc){
        .passes[BACKDROP] = {"backdrop", .shade = shader_backdrop_glsl},
        .passes[MESH] = {"mesh", .vertex = shader_mesh_vert, .fragment = shader_mesh_frag},
        .samples = setup->quality == DEMO_QUALITY_LOW ? 0 : 4,
    };
}

static void draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera) {
    demo_graph_run(graph, BACKDROP, BACKDROP);
    demo_graph_begin(graph, MESH);
    demo_graph_set_camera(graph, MESH, camera);
    glBindBuffer(GL_ARRAY_BUFFER, view->buffer);
    glVertexAttribPointer(0, 4, GL_SHORT, GL_TRUE, sizeof(surface_vertex), NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes a place in a buffer as a pointer
    const void *normals = (void *)offsetof(surface_vertex, normal);
    glVertexAttribPointer(1, 4, GL_BYTE, GL_TRUE, sizeof(surface_vertex), normals);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(view->bytes / sizeof(surface_vertex)));
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    glDisableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
}

const demo_renderer surface_renderer = {describe, draw};
