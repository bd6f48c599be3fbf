// The render graph, on a table that has every kind of pass.
#include "demo/memory.h"
#include "demo/render/graph.h"
#include "support/context.h"

enum {
    MOST_NAMES = 1000 // more GL objects than these tests make
};

enum {
    MIPMAPPED,
    VOLUME,
    CHANNEL,
    TALL,
    SMALL,
    PICTURE,
    OVERLAY,
};

static const char grey[] = "vec4 shade(ivec2 texel, vec2 uv) { return vec4(0.5); }";

static demo_graph_desc describe(const demo_setup *setup) {
    const ferry_extent tall = {setup->picture.width, 4 * setup->picture.height};
    return (demo_graph_desc){
        .passes[MIPMAPPED] = {"mipmapped", GL_RGBA16, grey, .size = {128, 64}, .has_mipmaps = true},
        .passes[VOLUME] = {"volume", GL_R16, grey, .size = {32, 32}, .target = GL_TEXTURE_3D,
                           .layers = 9},
        .passes[CHANNEL] = {"channel", GL_RGBA16F, .size = {64, 64}, .target = GL_TEXTURE_2D_ARRAY,
                            .layers = 3, .has_mipmaps = true, .is_external = true},
        .passes[TALL] = {"tall", GL_R32UI, .size = tall},
        .passes[SMALL] = {"small", GL_RGBA32F, grey, .shrink = 4},
        .passes[PICTURE] = {"picture", GL_RGBA8, grey},
        .passes[OVERLAY] = {"overlay", .shade = grey},
        .samples = setup->quality == DEMO_QUALITY_LOW ? 0 : 4,
    };
}

static void draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera) {
    (void)camera;
    demo_graph_attach(graph, CHANNEL, view->texture);
    demo_graph_run(graph, MIPMAPPED, OVERLAY);
}

static const demo_renderer renderer = {describe, draw};

// ---- Asking GL what it holds --------------------------------------------------------------------

static double level_value(GLuint texture, int level, GLenum name) {
    GLint value = 0;
    glGetTextureLevelParameteriv(texture, level, name, &value);
    return value;
}

static double texture_bytes(GLuint texture) {
    double bytes = 0;
    for (int level = 0; level < 12; level++) {
        double bits = 0;
        for (GLenum size = GL_TEXTURE_RED_SIZE; size <= GL_TEXTURE_ALPHA_SIZE; size++)
            bits += level_value(texture, level, size);
        bytes += bits / 8 * level_value(texture, level, GL_TEXTURE_WIDTH) *
                 level_value(texture, level, GL_TEXTURE_HEIGHT) *
                 level_value(texture, level, GL_TEXTURE_DEPTH);
    }
    return bytes;
}

// A canvas has RGBA8 and 24 bits of depth, which GPUs pad to 32.
static double renderbuffer_bytes(GLuint renderbuffer) {
    GLint width = 0, height = 0, samples = 0;
    glGetNamedRenderbufferParameteriv(renderbuffer, GL_RENDERBUFFER_WIDTH, &width);
    glGetNamedRenderbufferParameteriv(renderbuffer, GL_RENDERBUFFER_HEIGHT, &height);
    glGetNamedRenderbufferParameteriv(renderbuffer, GL_RENDERBUFFER_SAMPLES, &samples);
    return 4.0 * width * height * (samples ? samples : 1);
}

static double bytes_in_gl(void) {
    double bytes = 0;
    for (GLuint name = 1; name < MOST_NAMES; name++)
        bytes += (glIsTexture(name) ? texture_bytes(name) : 0) +
                 (glIsRenderbuffer(name) ? renderbuffer_bytes(name) : 0);
    return bytes;
}

// ---- Tests --------------------------------------------------------------------------------------

// Draws a frame with a canvas and a channel's texture that last only as long. It gives the bytes
// that GL then held, less those that these two came with.
static double bytes_while_drawing(demo_graph *graph, ferry_extent size) {
    const double before = bytes_in_gl();
    ferry_canvas canvas = {0};
    ferry_view view = {0};
    assert_true(ferry_canvas_resize(&canvas, size));
    glGenTextures(1, &view.texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, view.texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA16F, 64, 64, 3, 0, GL_RGBA, GL_FLOAT, NULL);
    const double lent = bytes_in_gl() - before;

    assert_true(demo_graph_draw(graph, &view, &(demo_camera){0}, &canvas));
    const double bytes = bytes_in_gl() - lent;
    glDeleteTextures(1, &view.texture);
    ferry_canvas_destroy(&canvas);
    return bytes;
}

TEST(the_estimate_is_what_gl_allocates_and_all_of_it_is_freed) {
    static const ferry_extent sizes[] = {{101, 67}, {320, 200}, {1, 1}};
    for (demo_quality quality = 0; quality < DEMO_QUALITIES; quality++) {
        demo_setup setup = {.picture = sizes[0], .quality = quality};
        demo_graph *graph = demo_graph_create(&renderer, &setup);
        assert_non_null(graph);
        for (size_t i = 0; i < COUNT(sizes); i++) {
            setup.picture = sizes[i];
            assert_true(demo_graph_tune(graph, &setup));
            // The estimate sums the mipmaps as an endless series, so it is a few bytes out.
            const double estimate = (double)demo_drawing_bytes(&renderer, &setup);
            assert_between(bytes_while_drawing(graph, sizes[i]), estimate - 16, estimate + 16);
        }
        demo_graph_destroy(graph);
        assert_between(bytes_in_gl(), 0, 0);
    }
}

TEST(only_an_image_that_changes_size_loses_its_contents) {
    demo_setup setup = {.picture = {8, 8}};
    demo_graph *graph = demo_graph_create(&renderer, &setup);
    assert_non_null(graph);
    bytes_while_drawing(graph, setup.picture);
    setup.picture.width = 7;
    assert_true(demo_graph_tune(graph, &setup));
    assert_true(graph->is_filled[MIPMAPPED] && graph->is_filled[SMALL]);
    assert_false(graph->is_filled[PICTURE]);
    demo_graph_destroy(graph);
}

TEST(a_picture_shrinks_and_keeps_its_shape_if_an_image_would_be_too_tall_for_gl) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    demo_graph *graph = demo_graph_create(&renderer, &(demo_setup){.picture = {9, most / 3}});
    assert_non_null(graph);
    assert_int_equal(graph->desc.passes[TALL].size.height, most);
    assert_int_equal(graph->desc.passes[PICTURE].size.height, most / 4);
    assert_int_equal(graph->desc.passes[PICTURE].size.width, 6);
    demo_graph_destroy(graph);
}

TEST(each_graph_knows_its_own_kind_of_pass) {
    demo_graph *graphs[DEMO_QUALITIES];
    for (demo_quality quality = 0; quality < DEMO_QUALITIES; quality++)
        graphs[quality] = demo_graph_create(&renderer, &(demo_setup){NULL, {8, 8}, quality});
    for (demo_quality quality = 0; quality < DEMO_QUALITIES; quality++) {
        assert_non_null(graphs[quality]);
        assert_int_equal(graphs[quality]->compute, quality == DEMO_QUALITY_HIGH);
        demo_graph_destroy(graphs[quality]);
    }
}

static demo_graph_desc describe_by_kind(const demo_setup *setup) {
    return (demo_graph_desc){.passes[0] = {"a", setup->compute_shaders ? GL_RGBA32F : GL_RGBA8}};
}

static void allocate_nothing(void *solver, compute_device *device, const demo_setup *setup) {
    (void)solver, (void)device, (void)setup;
}

TEST(the_check_of_memory_allows_for_the_larger_kind_of_pass) {
    const demo owner = {.renderer = &(demo_renderer){describe_by_kind}};
    demo_settings settings = {&owner, .canvas = {10, 10},
                              .layout.solver = &(demo_solver){1, allocate_nothing}};
    const int canvas_bytes = 8;
    settings.quality = DEMO_QUALITY_HIGH;
    assert_int_equal(demo_memory_on_gpu(&(demo_options){0}, &settings, true),
                     100 * (16 + canvas_bytes));
    settings.quality = DEMO_QUALITY_MEDIUM;
    assert_int_equal(demo_memory_on_gpu(&(demo_options){0}, &settings, true),
                     100 * (4 + canvas_bytes));
}

// ---- What a graph draws -------------------------------------------------------------------------

typedef struct chain_settings {
    double red;
    const char *last_shade;
} chain_settings;

// The last pass gets its red from a uniform by way of the first, its green from the size of the
// second, and its blue from a define.
static const char gather[] =
    "uniform sampler2D first, previous;\n"
    "vec4 shade(ivec2 texel, vec2 uv) {\n"
    "    return vec4(textureLod(first, uv, 0.0).r, textureLod(previous, uv, 0.0).g,\n"
    "                BLUE / 255.0, 1);\n"
    "}\n";

static demo_graph_desc describe_chain(const demo_setup *setup) {
    static const char tell[] = "uniform float red;\n"
                               "uniform vec2 pixels;\n"
                               "vec4 shade(ivec2 texel, vec2 uv) {\n"
                               "    return vec4(red, pixels.x, 0, 0) / 255.0;\n"
                               "}\n";
    const chain_settings *settings = setup->settings;
    return (demo_graph_desc){
        .passes = {{"first", GL_RGBA8, tell},
                   {"second", GL_RGBA8, tell, .shrink = 4},
                   {"last", GL_RGBA8, settings->last_shade}},
        .defines = {{"BLUE", 200}},
        .uniforms = {{"red", settings->red}},
    };
}

static void draw_chain(demo_graph *graph, const ferry_view *view, const demo_camera *camera) {
    (void)view, (void)camera;
    demo_graph_run(graph, 0, graph->count - 1);
}

static const demo_renderer chain = {describe_chain, draw_chain};

static void assert_fills_canvas(demo_graph *graph, int red, int green) {
    const uint8_t expected[3] = {(uint8_t)red, (uint8_t)green, 200};
    ferry_canvas canvas = {0};
    ferry_picture picture = {0};
    assert_true(ferry_canvas_resize(&canvas, (ferry_extent){50, 30}) &&
                demo_graph_draw(graph, NULL, NULL, &canvas) &&
                ferry_canvas_read(&canvas, &picture));
    for (size_t i = 0; i < (size_t)canvas.size.width * (size_t)canvas.size.height; i++)
        assert_memory_equal(picture.rgb + 3 * i, expected, 3);
    ferry_canvas_destroy(&canvas);
}

TEST(shaders_find_their_images_and_constants_before_and_after_a_change) {
    for (demo_quality quality = 0; quality < DEMO_QUALITIES; quality++) {
        chain_settings settings = {10, gather};
        demo_setup setup = {&settings, {17, 9}, quality};
        demo_graph *graph = demo_graph_create(&chain, &setup);
        assert_non_null(graph);
        assert_fills_canvas(graph, 10, 5);
        settings.red = 99;
        setup.picture.width = 40;
        assert_true(demo_graph_tune(graph, &setup));
        assert_fills_canvas(graph, 99, 10);
        demo_graph_destroy(graph);
    }
}

TEST(a_shader_that_does_not_compile_gives_no_graph_and_leaves_no_program) {
    const chain_settings settings = {0, "not GLSL"};
    glDisable(GL_DEBUG_OUTPUT); // which would fail this program for the error
    assert_null(demo_graph_create(&chain, &(demo_setup){&settings, {8, 8}}));
    glEnable(GL_DEBUG_OUTPUT);
    // GL keeps the name of a deleted program for as long as it still refers to it.
    for (GLuint name = 1; name < MOST_NAMES; name++) {
        GLint is_deleted = GL_TRUE;
        if (glIsProgram(name))
            glGetProgramiv(name, GL_DELETE_STATUS, &is_deleted);
        assert_true(is_deleted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_is_what_gl_allocates_and_all_of_it_is_freed),
        cmocka_unit_test(only_an_image_that_changes_size_loses_its_contents),
        cmocka_unit_test(
            a_picture_shrinks_and_keeps_its_shape_if_an_image_would_be_too_tall_for_gl),
        cmocka_unit_test(each_graph_knows_its_own_kind_of_pass),
        cmocka_unit_test(shaders_find_their_images_and_constants_before_and_after_a_change),
        cmocka_unit_test(the_check_of_memory_allows_for_the_larger_kind_of_pass),
        cmocka_unit_test(a_shader_that_does_not_compile_gives_no_graph_and_leaves_no_program),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
