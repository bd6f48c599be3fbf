#include "render/images.h"

#include <math.h>
#include <stdio.h>

#include "shaders.h"

enum {
    BILLOW_TEXELS = 64
};

static const struct effort {
    double spokes; // of the mesh, for each row of pixels
    double rings;
    int samples; // of the mesh, in each pixel
    int taps;    // of each cascade, in each pixel
    int tilts;   // at which each pixel mirrors the sky
    int cloud_steps;
    int light_steps; // towards the sun, from each of those
    int pattern_texels;
} efforts[DEMO_QUALITIES] = {
    [DEMO_QUALITY_LOW] = {0.25, 0.4, 2, 1, 2, 128, 3, 512},
    [DEMO_QUALITY_MEDIUM] = {0.3, 0.5, 4, 2, 2, 192, 4, 1024},
    [DEMO_QUALITY_HIGH] = {0.6, 1.2, 4, 8, 3, 192, 5, 1024},
};

static const demo_pass_desc recipes[OCEAN_IMAGES] = {
    [OCEAN_PATTERNS] = {"patterns", {GL_RGBA16, 0, DEMO_TILES, true}, shader_patterns_glsl},
    [OCEAN_BILLOWS] = {"billows", {GL_R16, GL_TEXTURE_3D, DEMO_TILES}, shader_billows_glsl},
    [OCEAN_AIR] = {"air", {GL_RGBA16F, 0, DEMO_WRAP_X}, shader_air_glsl},
    [OCEAN_PANORAMA] = {"panorama", {GL_RGBA16F, 0, DEMO_WRAP_X, true}, shader_panorama_glsl},
    [OCEAN_LIGHTS] = {"lights", {GL_RGBA32F}, shader_lights_glsl},
    [OCEAN_BACKDROP] = {"backdrop", {GL_RGBA16F}, shader_backdrop_glsl},
    [OCEAN_PLANES] = {"planes"},
    [OCEAN_WAVES] = {"cascades",
                     {GL_RGBA16F, GL_TEXTURE_2D_ARRAY, DEMO_TILES, true},
                     shader_classic_glsl},
    [OCEAN_VERTICES] = {"vertices", {GL_RGBA32F}, shader_vertices_glsl},
    [OCEAN_CODES] =
        {"codes", {GL_R32UI}, NULL, shader_raster_vert, shader_raster_frag, shader_raster_comp},
    [OCEAN_VIEW] = {"view", {GL_RGBA16F}, shader_view_glsl},
    [OCEAN_NEAR_GLOW] = {"near_glow", {GL_RGBA16F}, shader_shrink_glsl},
    [OCEAN_FAR_GLOW] = {"far_glow", {GL_RGBA16F}, shader_shrink_glsl},
    [OCEAN_PICTURE] = {"picture", {GL_RGBA8}, shader_develop_glsl},
};

bool ocean_has_glow(demo_quality quality) {
    return quality > DEMO_QUALITY_LOW;
}

bool ocean_images_create(demo_graph *graph, demo_quality quality) {
    const struct effort *effort = &efforts[quality];
    char definitions[sizeof graph->passes.definitions];
    snprintf(definitions, sizeof definitions,
             "#define SAMPLES %d\n#define TAPS %d\n#define TILTS %d\n#define CLOUD_STEPS %d\n"
             "#define LIGHT_STEPS %d\n#define GLOW %d\n#define BILLOW_TEXELS %d\n",
             effort->samples, effort->taps, effort->tilts, effort->cloud_steps, effort->light_steps,
             ocean_has_glow(quality), BILLOW_TEXELS);
    const int patterns = effort->pattern_texels;
    return demo_graph_create(graph, recipes, OCEAN_IMAGES, quality == DEMO_QUALITY_HIGH,
                             definitions) &&
           demo_graph_resize(graph, OCEAN_PATTERNS, patterns, patterns, 1) &&
           demo_graph_resize(graph, OCEAN_BILLOWS, BILLOW_TEXELS, BILLOW_TEXELS, BILLOW_TEXELS) &&
           demo_graph_resize(graph, OCEAN_AIR, 192, 64, 1) &&
           demo_graph_resize(graph, OCEAN_LIGHTS, 2, 1, 1);
}

bool ocean_images_fit(demo_graph *graph, demo_quality quality, ferry_extent size) {
    const struct effort *effort = &efforts[quality];
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    const double width = fmin(size.width, max_side);
    const double height = fmin(size.height, floor((double)max_side / effort->samples));
    const double detail = fmin(fmax(height, 200), 2160), dome = detail < 512 ? 256 : 1024;
    const double spokes = ceil(effort->spokes * detail), rings = ceil(effort->rings * detail);
    glUniform2f(demo_graph_uniform(graph, OCEAN_VERTICES, "fan_quads"), (float)spokes,
                (float)rings);
    return demo_graph_resize(graph, OCEAN_PANORAMA, dome, dome / 4, 1) &&
           demo_graph_resize(graph, OCEAN_BACKDROP, width, height, 1) &&
           demo_graph_resize(graph, OCEAN_VERTICES, spokes + 1, rings + 1, 1) &&
           demo_graph_resize(graph, OCEAN_CODES, width, height * effort->samples, 1) &&
           demo_graph_resize(graph, OCEAN_VIEW, width, height, 1) &&
           demo_graph_resize(graph, OCEAN_NEAR_GLOW, width / 4, height / 4, 1) &&
           demo_graph_resize(graph, OCEAN_FAR_GLOW, width / 16, height / 16, 1) &&
           demo_graph_resize(graph, OCEAN_PICTURE, width, height, 1);
}
