// Drawing the ocean. A visibility buffer first records what each pixel sees, and a later pass
// shades it. So no hidden water is shaded, and all the heavy work can run as compute shaders.
#include <cglm/cglm.h>

#include "demo/render/graph.h"
#include "sea.h"
#include "shaders.h"

enum {
    // These run once.
    PATTERNS,
    BILLOWS,
    // These run when the weather changes, and one of the last two also when the camera turns.
    AIR,
    PANORAMA,
    LIGHTS,
    BACKDROP,
    ROUGH_BACKDROP,
    // This stands in for the first picture, where GL is software.
    PREVIEW,
    // The rest run in every frame. The channel's texture is CASCADES or, if classic, PLANES.
    PLANES,
    CASCADES,
    VERTICES,
    VISIBILITY,
    VIEW,
    NEAR_GLOW,
    FAR_GLOW,
    PICTURE,
};

static const struct quality {
    double spokes; // of the mesh, for each row of pixels
    double rings;
    int stretch; // pixels across that share one shading of the water
    int samples; // of the mesh, in each pixel
    int taps;    // of each cascade, in each pixel
    int tilts;   // at which each pixel mirrors the sky
    int cloud_steps;
    int light_steps; // towards the sun, from each of those
    int pattern_texels;
} qualities[DEMO_QUALITIES] = {
    [DEMO_QUALITY_LOW] = {0.25, 0.4, 2, 2, 1, 2, 128, 3, 512},
    [DEMO_QUALITY_MEDIUM] = {0.3, 0.5, 1, 4, 2, 2, 192, 4, 1024},
    [DEMO_QUALITY_HIGH] = {0.6, 1.2, 1, 4, 8, 3, 192, 5, 1024},
};

static demo_graph_desc describe(const demo_setup *setup) {
    const ocean_settings *settings = setup->settings;
    const struct quality *quality = &qualities[setup->quality];
    const bool classic = settings->preset == OCEAN_CLASSIC;
    const char *glow = setup->quality > DEMO_QUALITY_LOW ? shader_downsample_glsl : NULL;
    const bool previews = setup->software_gl && !setup->compute_shaders;
    const double rows = fmin(fmax(setup->picture.height, 200), 2160);
    const int side = (int)settings->size, patterns = quality->pattern_texels, billows = 64;
    const int dome = rows < 512 ? 256 : 1024;
    const int spokes = (int)ceil(quality->spokes * rows), rings = (int)ceil(quality->rings * rows);
    // Seen at a low angle, waves are level streaks, so they need fewer columns than rows.
    const ferry_extent view = {(setup->picture.width + quality->stretch - 1) / quality->stretch,
                               setup->picture.height};
    const ferry_extent samples = {view.width, view.height * quality->samples};
    return (demo_graph_desc){
        .passes[PATTERNS] = {"patterns", GL_RGBA16F, shader_patterns_glsl,
                             .size = {patterns, patterns}, .wrap = DEMO_WRAP_XY,
                             .has_mipmaps = true},
        .passes[BILLOWS] = {"billows", GL_R16, shader_billows_glsl, .size = {billows, billows},
                            .target = GL_TEXTURE_3D, .layers = billows, .wrap = DEMO_WRAP_XY},
        .passes[AIR] = {"air", GL_RGBA16F, shader_air_glsl, .size = {192, 64}, .wrap = DEMO_WRAP_X},
        .passes[PANORAMA] = {"panorama", GL_RGBA16F, shader_panorama_glsl, .size = {dome, dome / 4},
                             .wrap = DEMO_WRAP_X, .has_mipmaps = true},
        .passes[LIGHTS] = {"lights", GL_RGBA32F, shader_lights_glsl, .size = {3, 1}},
        .passes[BACKDROP] = {"backdrop", GL_RGBA16F, shader_backdrop_glsl},
        .passes[ROUGH_BACKDROP] = {"rough_backdrop", .shade = shader_rough_backdrop_glsl},
        .passes[PREVIEW] = {"preview", .shade = previews ? shader_preview_glsl : NULL},
        .passes[PLANES] = {"planes", GL_R32F, .target = GL_TEXTURE_2D_ARRAY, .is_external = true},
        // A mipmap holds both the mean slope and the mean square, and their difference is the
        // roughness that it smoothed away.
        .passes[CASCADES] = {"cascades", GL_RGBA16F, classic ? shader_classic_glsl : NULL,
                             .size = {side, side}, .target = GL_TEXTURE_2D_ARRAY,
                             .layers = OCEAN_LAYERS, .wrap = DEMO_WRAP_XY, .has_mipmaps = true,
                             .is_external = !classic},
        .passes[VERTICES] = {"vertices", GL_RGBA32F, shader_vertices_glsl,
                             .size = {spokes + 1, rings + 1}},
        .passes[VISIBILITY] = {"visibility_buffer", GL_R32UI, NULL, shader_raster_vert,
                               shader_raster_frag, shader_raster_comp, .size = samples},
        .passes[VIEW] = {"view", GL_RGBA16F, shader_view_glsl, .size = view},
        .passes[NEAR_GLOW] = {"near_glow", GL_RGBA16F, glow, .shrink = 4},
        .passes[FAR_GLOW] = {"far_glow", GL_RGBA16F, glow, .shrink = 16},
        .passes[PICTURE] = {"picture", GL_RGBA8, shader_tone_map_glsl},
        .defines = {{"SAMPLES", quality->samples},
                    {"STRETCH", quality->stretch},
                    {"TAPS", quality->taps},
                    {"TILTS", quality->tilts},
                    {"CLOUD_STEPS", quality->cloud_steps},
                    {"LIGHT_STEPS", quality->light_steps},
                    {"THRIFTY", setup->quality == DEMO_QUALITY_LOW},
                    {"BILLOW_TEXELS", billows}},
    };
}

// ---- What the shaders are told ------------------------------------------------------------------

// It is laid out as the uniform block in scene.glsl.
typedef struct ocean_scene {
    mat4 view_projection;
    mat4 ray_from_clip;
    vec3 eye;
    float pixel_angle; // radians

    vec4 patch_metres; // of each cascade
    vec2 downwind;
    float wave_height;     // the significant one, in metres
    float ripple_strength; // scales the slopes of the last two cascades
    vec3 sun;              // the direction to it
    float depth;           // metres

    float cloud_cover;
    float visibility;  // km
    float fan_heading; // the bearing of the mesh's middle spoke
    float fan_focus;   // how far to each side its spokes stay close together
} ocean_scene;

typedef struct ocean_scenes {
    ocean_scene now;
    ocean_scene sky; // what the sky was last drawn for
    bool is_rough;   // whether its backdrop is the stand-in
} ocean_scenes;

// The spectra's tails are as steep in any wind, but ripples are what the wind changes most. So they
// are drawn at the strength that gives Cox and Munk's variance of slopes.
static void set_ripples(ocean_scene *scene, const ocean_sea *sea) {
    const double measured = 0.003 + 0.00512 * sea->spectrum.wind_speed;
    const double waves = ocean_slope_variance(sea, 0) + ocean_slope_variance(sea, 1);
    const double ripples = ocean_slope_variance(sea, 2) + ocean_slope_variance(sea, 3);
    scene->ripple_strength =
        glm_clamp((float)sqrt(fmax(0.6 * measured - waves, 0) / ripples), 0.4F, 1.1F);
}

static void set_weather(void *state, const demo_setup *setup) {
    const ocean_settings *settings = setup->settings;
    ocean_scene *scene = &((ocean_scenes *)state)->now;
    const ocean_sea sea = ocean_sea_from(settings, 0);
    // classic.glsl puts the patch in the second cascade, and a shrunken copy in the last.
    const vec4 classic = {CLASSIC_PATCH_METRES, CLASSIC_PATCH_METRES, 1, 22.7F};
    for (int i = 0; i < OCEAN_CASCADES; i++)
        scene->patch_metres[i] =
            settings->preset == OCEAN_CLASSIC ? classic[i] : (float)sea.cascades[i].metres;
    scene->downwind[0] = (float)cos(sea.spectrum.direction);
    scene->downwind[1] = (float)sin(sea.spectrum.direction);
    scene->wave_height = (float)ocean_significant_height(&sea);
    set_ripples(scene, &sea);
    scene->depth = (float)sea.spectrum.depth;

    const float height = glm_rad((float)settings->sun_height);
    const float bearing = glm_rad((float)settings->sun_bearing);
    glm_vec3_copy((vec3){sinf(bearing) * cosf(height), sinf(height), -cosf(bearing) * cosf(height)},
                  scene->sun);
    scene->cloud_cover = (float)settings->clouds;
    scene->visibility = (float)settings->visibility;
}

// Clockwise from -z.
static float bearing_through(ocean_scene *scene, float x, float y) {
    vec4 ray;
    glm_mat4_mulv(scene->ray_from_clip, (vec4){x, y, 0, 1}, ray);
    return atan2f(ray[0], -ray[2]);
}

// `rows` is the height that the picture is drawn at.
static void set_camera(ocean_scene *scene, const demo_camera *camera, int rows) {
    memcpy(scene->view_projection, camera->view_projection, sizeof(mat4));
    memcpy(scene->ray_from_clip, camera->ray_from_clip, sizeof(mat4));
    memcpy(scene->eye, camera->eye, sizeof(vec3));
    scene->pixel_angle = 2 * tanf(DEMO_FIELD_OF_VIEW / 2) / (float)rows;

    // The bottom corners of the picture are the furthest round from where the camera looks.
    scene->fan_heading = bearing_through(scene, 0, 0);
    const float widest = remainderf(bearing_through(scene, 1, -1) - scene->fan_heading, OCEAN_TAU);
    scene->fan_focus = fminf(1.35F * fabsf(widest) + 0.1F, GLM_PIf);
}

// ---- A frame ------------------------------------------------------------------------------------

// Clouds cost far more than all the rest, so they stand still, and are drawn only on a change.
static void draw_sky(demo_graph *graph, ocean_scenes *scenes, bool may_be_rough) {
    ocean_scene *now = &scenes->now, *then = &scenes->sky;
    const bool same_sky = graph->is_filled[BACKDROP] && glm_vec3_eqv(now->sun, then->sun) &&
                          now->cloud_cover == then->cloud_cover &&
                          now->visibility == then->visibility;
    bool same_view = true;
    for (int column = 0; column < 4; column++)
        same_view &= glm_vec4_eqv(now->ray_from_clip[column], then->ray_from_clip[column]);
    if (same_sky && same_view && (may_be_rough || !scenes->is_rough))
        return;
    if (!graph->is_filled[PATTERNS])
        demo_graph_run(graph, PATTERNS, BILLOWS);
    if (!same_sky)
        demo_graph_run(graph, AIR, LIGHTS);
    if (may_be_rough)
        demo_graph_stand_in(graph, BACKDROP, ROUGH_BACKDROP);
    else
        demo_graph_run(graph, BACKDROP, BACKDROP);
    *then = *now;
    scenes->is_rough = may_be_rough;
}

// Fills the visibility buffer with the place on the mesh that each sample sees.
static void rasterise(const demo_graph *graph) {
    const ferry_extent fan = graph->desc.passes[VERTICES].size;
    demo_graph_clear(graph, VISIBILITY, UINT32_MAX);
    if (graph->compute) {
        demo_graph_dispatch(graph, VISIBILITY, fan);
        return;
    }
    demo_graph_begin(graph, VISIBILITY);
    glEnable(GL_CULL_FACE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * fan.width, fan.height - 1);
    glDisable(GL_CULL_FACE);
}

// Rise over run.
static float slope_through(ocean_scene *scene, float x, float y) {
    vec4 ray;
    glm_mat4_mulv(scene->ray_from_clip, (vec4){x, y, 0, 1}, ray);
    return ray[1] / hypotf(ray[0], ray[2]);
}

// How far up the picture a wave could reach. The eye rides in a trough at worst, with a crest two
// significant heights above that, and no sea climbs to its crest more steeply than 1 in 2.
static int rows_with_water(ocean_scene *scene, int rows) {
    const float steepest = 0.5F * fmaxf(1 - scene->eye[1] / (2 * scene->wave_height), 0.05F);
    int row = rows;
    for (; row > 0; row--) {
        const float y = 2 * (float)(row - 1) / (float)rows - 1;
        if (fminf(slope_through(scene, -1, y), slope_through(scene, 1, y)) <= steepest)
            break;
    }
    return row;
}

// Software GL pays even for the pixels that turn out to be sky. Where the view is stretched, the
// last pass takes those from the backdrop, so they can be left out.
static void shade(demo_graph *graph, ocean_scene *scene) {
    const ferry_extent size = graph->desc.passes[VIEW].size;
    if (size.width < graph->desc.passes[PICTURE].size.width) {
        demo_graph_begin(graph, VIEW);
        glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
        glScissor(0, 0, size.width, rows_with_water(scene, size.height));
        glEnable(GL_SCISSOR_TEST);
    }
    demo_graph_run(graph, VIEW, VIEW);
    glDisable(GL_SCISSOR_TEST);
}

// Software GL compiles each shader when it first draws with it, which for the whole picture takes a
// second or two. So the first frame uses as few as it can.
static void draw_preview(demo_graph *graph) {
    demo_graph_run(graph, AIR, AIR);
    if (!graph->desc.passes[CASCADES].is_external)
        demo_graph_run(graph, CASCADES, CASCADES);
    demo_graph_stand_in(graph, PICTURE, PREVIEW);
}

static void draw(demo_graph *graph, const ferry_view *view, const demo_camera *camera) {
    ocean_scenes *scene = (void *)graph->state;
    const demo_pass *passes = graph->desc.passes;
    set_camera(&scene->now, camera, passes[VIEW].size.height);
    demo_graph_set_block(graph, &scene->now, sizeof scene->now);
    demo_graph_attach(graph, passes[CASCADES].is_external ? CASCADES : PLANES, view->texture);
    if (camera->is_hurried && passes[PREVIEW].shade && !graph->is_filled[AIR]) {
        draw_preview(graph);
        return;
    }
    draw_sky(graph, scene, camera->is_hurried && !graph->compute);
    demo_graph_run(graph, CASCADES, VERTICES);
    rasterise(graph);
    shade(graph, &scene->now);
    demo_graph_run(graph, NEAR_GLOW, PICTURE);
}

const demo_renderer ocean_renderer = {describe, draw, sizeof(ocean_scenes), set_weather};
