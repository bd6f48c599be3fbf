// Building a render graph from a renderer's table. graph.c runs its passes.
#include <math.h>

#include "demo/render/graph.h"
#include "shaders.h"

// Fills in the table's defaults, and gives the number of its passes.
static int describe(const demo_renderer *renderer, const demo_setup *setup, demo_graph_desc *desc) {
    *desc = renderer->describe(setup);
    int count = 0;
    for (; count < DEMO_MAX_PASSES && desc->passes[count].name; count++) {
        demo_pass *row = &desc->passes[count];
        const int shrink = row->shrink ? row->shrink : 1;
        if (ferry_extent_is_empty(row->size))
            row->size = (ferry_extent){(setup->picture.width + shrink - 1) / shrink,
                                       (setup->picture.height + shrink - 1) / shrink};
        row->target = row->target ? row->target : GL_TEXTURE_2D;
        row->layers = row->layers ? row->layers : 1;
    }
    return count;
}

// ---- Memory -------------------------------------------------------------------------------------

static size_t texel_bytes(GLenum format) {
    switch (format) {
    case GL_R16:
        return 2;
    case GL_RGBA8:
    case GL_R32UI:
        return 4;
    case GL_RGBA16:
    case GL_RGBA16F:
        return 8;
    default:
        return 16; // GL_RGBA32F, and no format takes more
    }
}

size_t demo_drawing_bytes(const demo_renderer *renderer, const demo_setup *setup) {
    demo_graph_desc desc;
    const int count = describe(renderer, setup, &desc);
    // Each sample has four bytes of colour and four of depth.
    size_t bytes = 8 * (size_t)desc.samples * ferry_area(setup->picture);
    for (const demo_pass *row = desc.passes; row < desc.passes + count; row++) {
        const size_t level = texel_bytes(row->format) * ferry_area(row->size) * (size_t)row->layers;
        // The mipmaps add 1/4 + 1/16 + ... of the first level, to a channel's texture too.
        bytes += (demo_pass_owns_image(row) ? level : 0) + (row->has_mipmaps ? level / 3 : 0);
    }
    return bytes;
}

// ---- Programs -----------------------------------------------------------------------------------

// The arguments are the parts of the source.
#define LINK_COMPUTE(...)                                                                          \
    ferry_context_start_link(                                                                      \
        &(display_gl_stage){GL_COMPUTE_SHADER, {shader_compute_glsl, __VA_ARGS__}}, 1)

static GLuint link_pass(const demo_pass *row, bool compute, const char *defines) {
    static const char version[] = "#version 330 core\n";
    if (compute && row->compute)
        return LINK_COMPUTE(defines, row->compute);
    if (compute && row->shade && row->format) {
        const char *types = "#define IMAGE image2D\n#define PLACE ivec2\n";
        if (row->target != GL_TEXTURE_2D)
            types = row->target == GL_TEXTURE_3D
                        ? "#define IMAGE image3D\n#define PLACE ivec3\n"
                        : "#define IMAGE image2DArray\n#define PLACE ivec3\n";
        return LINK_COMPUTE(defines, types, shader_pass_comp, row->shade);
    }
    const display_gl_stage stages[] = {
        {GL_VERTEX_SHADER, {version, defines, row->shade ? shader_pass_vert : row->vertex}},
        {GL_FRAGMENT_SHADER,
         {version, defines, row->shade ? shader_pass_frag : row->fragment, row->shade}}};
    return ferry_context_start_link(stages, 2);
}

// All at once, since the ocean's take NVIDIA's driver over a second if they are not in its cache.
static void start_programs(demo_graph *graph) {
    const demo_graph_desc *desc = &graph->desc;
    char defines[512] = "";
    for (int i = 0; i < DEMO_MAX_CONSTANTS && desc->defines[i].name; i++)
        FERRY_APPEND(defines, "#define %s %.0f\n", desc->defines[i].name, desc->defines[i].value);
    if (GLEW_ARB_parallel_shader_compile)
        glMaxShaderCompilerThreadsARB(DEMO_MAX_PASSES);
    for (int pass = 0; pass < graph->count; pass++) {
        const demo_pass *row = &desc->passes[pass];
        if (row->shade || row->vertex || row->compute)
            graph->programs[pass] = link_pass(row, graph->compute, defines);
    }
    if (!graph->compute)
        return;
    graph->clear_program = LINK_COMPUTE(shader_clear_comp);
    graph->darken_program = LINK_COMPUTE(shader_darken_comp);
    graph->mipmap_program = LINK_COMPUTE(shader_mipmap_comp);
    graph->stretch_program = LINK_COMPUTE(shader_stretch_comp);
}

static bool finish_programs(const demo_graph *graph) {
    const demo_pass *passes = graph->desc.passes;
    for (int pass = 0; pass < graph->count; pass++) {
        const GLuint program = graph->programs[pass];
        if (!program)
            continue;
        if (!display_gl_finish_link(passes[pass].name, program))
            return false;
        glUseProgram(program);
        for (int unit = 0; unit < graph->count; unit++)
            glUniform1i(glGetUniformLocation(program, passes[unit].name), unit);
        glUniform1i(glGetUniformLocation(program, "previous"), pass - 1);
    }
    return !graph->compute || (display_gl_finish_link("clear", graph->clear_program) &&
                               display_gl_finish_link("darken", graph->darken_program) &&
                               display_gl_finish_link("mipmap", graph->mipmap_program) &&
                               display_gl_finish_link("stretch", graph->stretch_program));
}

static void set_uniforms(const demo_graph *graph, int pass) {
    const GLuint program = graph->programs[pass];
    const ferry_extent size = graph->desc.passes[pass].size;
    const demo_constant *uniforms = graph->desc.uniforms;
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "pixels"), (float)size.width, (float)size.height);
    for (int i = 0; i < DEMO_MAX_CONSTANTS && uniforms[i].name; i++)
        glUniform1f(glGetUniformLocation(program, uniforms[i].name), (float)uniforms[i].value);
}

// ---- Images -------------------------------------------------------------------------------------

static void allocate_image(demo_graph *graph, int pass) {
    const demo_pass *row = &graph->desc.passes[pass];
    const GLenum target = row->target;
    const bool is_integer = row->format == GL_R32UI;
    const GLenum components = is_integer ? GL_RED_INTEGER : GL_RGBA;
    if (!graph->textures[pass])
        glGenTextures(1, &graph->textures[pass]);
    demo_graph_attach(graph, pass, graph->textures[pass]);
    if (target == GL_TEXTURE_2D)
        glTexImage2D(target, 0, (GLint)row->format, row->size.width, row->size.height, 0,
                     components, GL_UNSIGNED_INT, NULL);
    else
        glTexImage3D(target, 0, (GLint)row->format, row->size.width, row->size.height, row->layers,
                     0, components, GL_UNSIGNED_INT, NULL);

    const GLint filter = is_integer ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(target, GL_TEXTURE_WRAP_S, row->wrap ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T,
                    row->wrap == DEMO_WRAP_XY ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                    row->has_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter);
    if (row->has_mipmaps)
        glGenerateMipmap(target);
    graph->is_filled[pass] = false;
}

// An image may be several times as wide or as tall as the picture. If that is more than GL allows,
// the table is made for a smaller picture of the same shape, which is stretched when it is shown.
static void describe_within_limits(demo_graph *graph, demo_setup setup) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    setup.compute_shaders = graph->compute;
    setup.software_gl = graph->software_gl;
    graph->count = describe(graph->renderer, &setup, &graph->desc);
    int longest = most;
    for (int pass = 0; pass < graph->count; pass++) {
        const ferry_extent size = graph->desc.passes[pass].size;
        longest = size.width > longest ? size.width : longest;
        longest = size.height > longest ? size.height : longest;
    }
    if (longest > most) {
        setup.picture.width = (int)fmax((double)setup.picture.width * most / longest, 1);
        setup.picture.height = (int)fmax((double)setup.picture.height * most / longest, 1);
        describe(graph->renderer, &setup, &graph->desc);
    }
}

// ---- The shell's calls --------------------------------------------------------------------------

bool demo_graph_tune(demo_graph *graph, const demo_setup *setup) {
    const demo_graph_desc old = graph->desc;
    describe_within_limits(graph, *setup);
    for (int pass = 0; pass < graph->count; pass++) {
        const demo_pass *row = &graph->desc.passes[pass];
        if (demo_pass_owns_image(row) &&
            (!graph->textures[pass] || !ferry_extents_equal(row->size, old.passes[pass].size)))
            allocate_image(graph, pass);
        if (graph->programs[pass])
            set_uniforms(graph, pass);
    }
    if (graph->renderer->tune)
        graph->renderer->tune(graph->state, setup);
    return display_gl_check("making a texture");
}

demo_graph *demo_graph_create(const demo_renderer *renderer, const demo_setup *setup) {
    const size_t bytes = sizeof(demo_graph) + renderer->state_bytes;
    demo_graph *graph = compute_backend_cpu.allocate(bytes); // aligned, as cglm's matrices need
    if (!graph)
        return NULL;
    memset(graph, 0, bytes);
    graph->renderer = renderer;
    graph->compute = setup->quality == DEMO_QUALITY_HIGH && GLEW_VERSION_4_3;
    graph->software_gl = setup->software_gl;
    describe_within_limits(graph, *setup);
    graph->multisampled.samples = graph->desc.samples;
    glGenFramebuffers(1, &graph->framebuffer);
    glGenVertexArrays(1, &graph->vertex_array);
    glGenBuffers(1, &graph->uniform_buffer);
    start_programs(graph);
    if (finish_programs(graph) && demo_graph_tune(graph, setup))
        return graph;
    demo_graph_destroy(graph);
    return NULL;
}

void demo_graph_destroy(demo_graph *graph) {
    if (!graph)
        return;
    // A deleted program lingers while it is current, and the panel would try to restore it.
    glUseProgram(0);
    for (int pass = 0; pass < graph->count; pass++) {
        glDeleteProgram(graph->programs[pass]);
        if (demo_pass_owns_image(&graph->desc.passes[pass]))
            glDeleteTextures(1, &graph->textures[pass]);
    }
    glDeleteProgram(graph->clear_program);
    glDeleteProgram(graph->mipmap_program);
    glDeleteProgram(graph->darken_program);
    glDeleteProgram(graph->stretch_program);
    glDeleteFramebuffers(1, &graph->framebuffer);
    glDeleteVertexArrays(1, &graph->vertex_array);
    glDeleteBuffers(1, &graph->uniform_buffer);
    ferry_canvas_destroy(&graph->multisampled);
    compute_backend_cpu.release(graph);
}
