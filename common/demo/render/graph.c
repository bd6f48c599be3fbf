// Running a render graph's passes. graph_build.c builds the graph.
#include "demo/render/graph.h"

void demo_graph_attach(demo_graph *graph, int pass, GLuint texture) {
    graph->textures[pass] = texture;
    glActiveTexture(GL_TEXTURE0 + (GLenum)pass);
    glBindTexture(graph->desc.passes[pass].target, texture);
}

void demo_graph_set_camera(const demo_graph *graph, int pass, const demo_camera *camera) {
    const GLuint program = graph->programs[pass];
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, GL_FALSE,
                       camera->view_projection[0]);
    glUniformMatrix4fv(glGetUniformLocation(program, "ray_from_clip"), 1, GL_FALSE,
                       camera->ray_from_clip[0]);
    glUniform3fv(glGetUniformLocation(program, "eye"), 1, camera->eye);
}

void demo_graph_set_block(const demo_graph *graph, const void *data, size_t bytes) {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, graph->uniform_buffer);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)bytes, data, GL_STREAM_DRAW);
}

// ---- By drawing ---------------------------------------------------------------------------------

static void draw_into(const demo_graph *graph, int pass, int layer) {
    const demo_pass *row = &graph->desc.passes[pass];
    const GLuint texture = graph->textures[pass];
    if (!row->format) {
        glBindFramebuffer(GL_FRAMEBUFFER, graph->canvas->framebuffer);
        glViewport(0, 0, graph->canvas->size.width, graph->canvas->size.height);
        return;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, graph->framebuffer);
    if (row->target == GL_TEXTURE_2D)
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, layer);
    glViewport(0, 0, row->size.width, row->size.height);
}

void demo_graph_begin(const demo_graph *graph, int pass) {
    glUseProgram(graph->programs[pass]);
    glBindVertexArray(graph->vertex_array);
    draw_into(graph, pass, 0);
}

// One triangle covers the image, so the fragment shader runs for every texel.
static void draw_layers(const demo_graph *graph, int pass) {
    const int layers = graph->desc.passes[pass].layers;
    demo_graph_begin(graph, pass);
    for (int layer = 0; layer < layers; layer++) {
        if (layers > 1)
            glUniform1i(glGetUniformLocation(graph->programs[pass], "layer"), layer);
        if (layer > 0)
            draw_into(graph, pass, layer);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void demo_graph_stand_in(demo_graph *graph, int pass, int other) {
    demo_graph_begin(graph, pass);
    glUseProgram(graph->programs[other]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    graph->is_filled[pass] = true;
}

// ---- By compute shaders -------------------------------------------------------------------------

// Runs the current program on one level of a texture.
static void dispatch_on(GLuint texture, GLenum format, int level, int layers, ferry_extent grid) {
    // No texture that the shader samples or writes may stay attached to the bound framebuffer.
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    // All the layers at once: GL on Direct3D 12 cannot show one of them as an image2D.
    glBindImageTexture(0, texture, level, GL_TRUE, 0, GL_READ_WRITE, format);
    // GL does not order a compute shader's stores. They must wait for whatever still uses the
    // image, such as the last frame's drawing, and whatever uses it next must wait for them.
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glDispatchCompute((GLuint)(grid.width + DEMO_GROUP_SIDE - 1) / DEMO_GROUP_SIDE,
                      (GLuint)(grid.height + DEMO_GROUP_SIDE - 1) / DEMO_GROUP_SIDE,
                      (GLuint)layers);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT);
}

static void dispatch(const demo_graph *graph, int pass, int level, ferry_extent grid) {
    const demo_pass *row = &graph->desc.passes[pass];
    dispatch_on(graph->textures[pass], row->format, level, row->layers, grid);
}

void demo_graph_dispatch(const demo_graph *graph, int pass, ferry_extent grid) {
    glUseProgram(graph->programs[pass]);
    dispatch(graph, pass, 0, grid);
}

// ---- By either ----------------------------------------------------------------------------------

void demo_graph_clear(const demo_graph *graph, int pass, GLuint value) {
    if (graph->compute) {
        glUseProgram(graph->clear_program);
        glUniform1ui(glGetUniformLocation(graph->clear_program, "value"), value);
        dispatch(graph, pass, 0, graph->desc.passes[pass].size);
    } else {
        draw_into(graph, pass, 0);
        glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){value});
    }
}

void demo_graph_add_points(const demo_graph *graph, int pass, int count) {
    if (graph->compute) {
        glUseProgram(graph->darken_program);
        dispatch(graph, pass, 0, graph->desc.passes[pass].size);
    }
    demo_graph_begin(graph, pass);
    if (!graph->compute)
        glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glEnableVertexAttribArray(0);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_POINTS, 0, count);
    glDisable(GL_BLEND);
    glDisableVertexAttribArray(0);
}

static void make_mipmaps(const demo_graph *graph, int pass) {
    const demo_pass *row = &graph->desc.passes[pass];
    glActiveTexture(GL_TEXTURE0 + (GLenum)pass);
    glTexParameteri(row->target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (!graph->compute || row->target != GL_TEXTURE_2D_ARRAY) {
        glGenerateMipmap(row->target);
        return;
    }
    // A channel's texture comes with one level, and glGenerateMipmap allocates the others.
    GLint side = 0;
    glGetTexLevelParameteriv(row->target, 1, GL_TEXTURE_WIDTH, &side);
    if (side == 0)
        glGenerateMipmap(row->target);

    // A filter that blends two levels would also read the one that is being written.
    glTexParameteri(row->target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    const GLuint program = graph->mipmap_program;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "finer"), pass);
    for (int level = 1; (side = row->size.width >> level) > 0; level++) {
        glUniform1f(glGetUniformLocation(program, "finer_level"), (float)level - 1);
        dispatch(graph, pass, level, (ferry_extent){side, side});
    }
    glTexParameteri(row->target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void demo_graph_run(demo_graph *graph, int first, int last) {
    for (int pass = first; pass <= last; pass++) {
        const demo_pass *row = &graph->desc.passes[pass];
        if (row->shade && row->format && graph->compute)
            demo_graph_dispatch(graph, pass, row->size);
        else if (row->shade)
            draw_layers(graph, pass);
        if (row->has_mipmaps)
            make_mipmaps(graph, pass);
        graph->is_filled[pass] = true;
    }
}

// ---- A whole frame ------------------------------------------------------------------------------

// Stretches the last pass's image over the shell's canvas, or averages its samples.
static void copy_to_canvas(const demo_graph *graph, const ferry_canvas *canvas) {
    const int pass = graph->count - 1;
    const demo_pass *row = &graph->desc.passes[pass];
    const ferry_extent to = canvas->size, from = row->format ? row->size : to;
    if (graph->compute && row->format) {
        glUseProgram(graph->stretch_program);
        glUniform1i(glGetUniformLocation(graph->stretch_program, "picture"), pass);
        dispatch_on(canvas->texture, GL_RGBA8, 0, 1, to);
        return;
    }
    draw_into(graph, pass, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffer);
    glBlitFramebuffer(0, 0, from.width, from.height, 0, 0, to.width, to.height, GL_COLOR_BUFFER_BIT,
                      ferry_extents_equal(from, to) ? GL_NEAREST : GL_LINEAR);
}

bool demo_graph_draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera,
                     const ferry_canvas *canvas) {
    const bool is_multisampled = graph->desc.samples > 0;
    if (is_multisampled && !ferry_canvas_resize(&graph->multisampled, canvas->size))
        return display_complain_of_size();
    graph->canvas = is_multisampled ? &graph->multisampled : canvas;
    // The panel, or another graph, may have used the texture units since the last frame.
    for (int pass = 0; pass < graph->count; pass++)
        if (demo_pass_owns_image(&graph->desc.passes[pass]))
            demo_graph_attach(graph, pass, graph->textures[pass]);
    glBindVertexArray(graph->vertex_array);
    graph->renderer->draw(graph, view, camera);
    if (graph->desc.passes[graph->count - 1].format || is_multisampled)
        copy_to_canvas(graph, canvas);
    return display_gl_check("drawing");
}
