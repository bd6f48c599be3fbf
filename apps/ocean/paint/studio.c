#include "paint/studio.h"

#include <stdio.h>

#include "shaders.h"
#include "surface.h"

enum {
    BILLOW_TEXELS = 64
};

static const ocean_effort efforts[DEMO_QUALITIES] = {
    // pixels, spokes, rings, samples, taps, tilts, cloud and light steps, patterns, glow, compute
    [DEMO_QUALITY_LOW] = {640 * 360, 0.25, 0.4, 2, 1, 2, 128, 2, 512, false, false},
    [DEMO_QUALITY_MEDIUM] = {1600 * 900, 0.3, 0.5, 4, 2, 2, 192, 3, 1024, true, false},
    [DEMO_QUALITY_HIGH] = {7680 * 4320, 0.6, 1.2, 4, 8, 3, 192, 5, 1024, true, true},
};

static const struct recipe {
    const char *name;
    const char *source;
    demo_image image;
} recipes[OCEAN_IMAGES] = {
    [OCEAN_PATTERNS] = {"patterns", shader_patterns_glsl, {GL_RGBA16, 0, true, true}},
    [OCEAN_BILLOWS] = {"billows", shader_billows_glsl, {GL_R16, GL_TEXTURE_3D, true}},
    [OCEAN_AIR] = {"air", shader_air_glsl, {GL_RGBA16F}},
    [OCEAN_PANORAMA] = {"panorama", shader_panorama_glsl, {GL_RGBA16F, .has_mipmaps = true}},
    [OCEAN_LIGHTS] = {"lights", shader_lights_glsl, {GL_RGBA32F}},
    [OCEAN_BACKDROP] = {"backdrop", shader_backdrop_glsl, {GL_RGBA16F}},
    [OCEAN_WAVES] = {"cascades",
                     shader_classic_glsl,
                     {GL_RGBA16F, GL_TEXTURE_2D_ARRAY, true, true}},
    [OCEAN_VERTICES] = {"vertices", shader_vertices_glsl, {GL_RGBA32F}},
    [OCEAN_CODES] = {"codes", NULL, {GL_R32UI}},
    [OCEAN_VIEW] = {"view", shader_view_glsl, {GL_RGBA16F}},
    [OCEAN_NEAR_GLOW] = {"near_glow", shader_shrink_glsl, {GL_RGBA16F}},
    [OCEAN_FAR_GLOW] = {"far_glow", shader_shrink_glsl, {GL_RGBA16F}},
    [OCEAN_PICTURE] = {"picture", shader_develop_glsl, {GL_RGBA8}},
};

static GLuint compile(const demo_passes *passes, ocean_image image) {
    const struct recipe *recipe = &recipes[image];
    if (recipe->source)
        return demo_pass_compile(passes, recipe->name, recipe->source);
    return passes->compute ? demo_pass_compile_kernel(passes, recipe->name, shader_raster_comp)
                           : demo_pass_compile_drawing(passes, recipe->name, shader_raster_vert,
                                                       shader_raster_frag);
}

static bool make_program(ocean_studio *studio, ocean_image image) {
    const GLuint program = studio->programs[image] = compile(&studio->passes, image);
    if (!program)
        return false;
    glUseProgram(program);
    for (int unit = 0; unit < OCEAN_IMAGES; unit++)
        glUniform1i(glGetUniformLocation(program, recipes[unit].name), unit);
    glUniform1i(glGetUniformLocation(program, "planes"), OCEAN_PLANES_UNIT);
    glUniform1i(glGetUniformLocation(program, "previous"), (int)image - 1);
    return true;
}

static bool resize(ocean_studio *studio, ocean_image image, double width, double height,
                   int layers) {
    const demo_extent size = {(int)ceil(width), (int)ceil(height)};
    if (!demo_image_resize(&studio->images[image], (int)image, size, layers))
        return false;
    // A dome goes round, but does not come back over the top.
    if (image == OCEAN_AIR || image == OCEAN_PANORAMA)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    return true;
}

bool ocean_studio_create(ocean_studio *studio, demo_quality quality, int classic_size) {
    const ocean_effort *effort = studio->effort = &efforts[quality];
    char definitions[sizeof studio->passes.definitions];
    snprintf(definitions, sizeof definitions,
             "#define SAMPLES %d\n#define TAPS %d\n#define TILTS %d\n#define CLOUD_STEPS %d\n"
             "#define LIGHT_STEPS %d\n#define GLOW %d\n#define BILLOW_TEXELS %d\n",
             effort->samples, effort->taps, effort->tilts, effort->cloud_steps, effort->light_steps,
             effort->glow, BILLOW_TEXELS);
    if (!demo_passes_create(&studio->passes, effort->compute, definitions))
        return false;
    for (ocean_image image = 0; image < OCEAN_IMAGES; image++) {
        studio->images[image] = recipes[image].image;
        if (!make_program(studio, image))
            return false;
    }
    return resize(studio, OCEAN_PATTERNS, effort->pattern_texels, effort->pattern_texels, 1) &&
           resize(studio, OCEAN_BILLOWS, BILLOW_TEXELS, BILLOW_TEXELS, BILLOW_TEXELS) &&
           resize(studio, OCEAN_AIR, 192, 64, 1) && resize(studio, OCEAN_LIGHTS, 2, 1, 1) &&
           (classic_size == 0 ||
            resize(studio, OCEAN_WAVES, classic_size, classic_size, OCEAN_LAYERS));
}

void ocean_studio_destroy(const ocean_studio *studio) {
    for (int image = 0; image < OCEAN_IMAGES; image++) {
        glDeleteProgram(studio->programs[image]);
        glDeleteTextures(1, &studio->images[image].texture);
    }
    demo_passes_destroy(&studio->passes);
}

bool ocean_studio_fit(ocean_studio *studio, demo_extent picture) {
    const ocean_effort *effort = studio->effort;
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    const double scale = fmin(sqrt(effort->most_pixels / picture.width / picture.height), 1);
    const double width = fmin(scale * picture.width, max_side);
    const double height =
        fmin(ceil(scale * picture.height), floor((double)max_side / effort->samples));
    const double detail = fmin(fmax(height, 200), 2160), dome = detail < 512 ? 256 : 1024;
    if (!resize(studio, OCEAN_PANORAMA, dome, dome / 4, 1) ||
        !resize(studio, OCEAN_BACKDROP, width, height, 1) ||
        !resize(studio, OCEAN_VERTICES, effort->spokes * detail, effort->rings * detail, 1) ||
        !resize(studio, OCEAN_CODES, width, height * effort->samples, 1) ||
        !resize(studio, OCEAN_VIEW, width, height, 1) ||
        !resize(studio, OCEAN_NEAR_GLOW, width / 4, height / 4, 1) ||
        !resize(studio, OCEAN_FAR_GLOW, width / 16, height / 16, 1) ||
        !resize(studio, OCEAN_PICTURE, width, height, 1))
        return false;
    const demo_extent fan = studio->images[OCEAN_VERTICES].size;
    const GLuint program = studio->programs[OCEAN_VERTICES];
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "fan_quads"), (float)fan.width - 1,
                (float)fan.height - 1);
    return true;
}

void ocean_studio_bind(const ocean_studio *studio) {
    for (GLenum unit = 0; unit < OCEAN_IMAGES; unit++) {
        const demo_image *image = &studio->images[unit];
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(demo_image_target(image), image->texture);
    }
}

// Fills the codes with the place on the mesh that each sample sees.
static void rasterise(const ocean_studio *studio) {
    const demo_image *codes = &studio->images[OCEAN_CODES];
    const demo_extent fan = studio->images[OCEAN_VERTICES].size;
    demo_pass_clear(&studio->passes, codes, UINT32_MAX);
    if (studio->passes.compute) {
        demo_pass_dispatch(studio->programs[OCEAN_CODES], codes, 0, fan);
        return;
    }
    demo_pass_draw_into(&studio->passes, codes, 0);
    glUseProgram(studio->programs[OCEAN_CODES]);
    glEnable(GL_CULL_FACE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * fan.width, fan.height - 1);
    glDisable(GL_CULL_FACE);
}

void ocean_studio_fill(const ocean_studio *studio, ocean_image image) {
    const demo_image *filled = &studio->images[image];
    if (image == OCEAN_CODES)
        rasterise(studio);
    else
        demo_pass_run(&studio->passes, studio->programs[image], filled);
    if (filled->has_mipmaps)
        demo_pass_make_mipmaps(&studio->passes, filled, (int)image);
}
