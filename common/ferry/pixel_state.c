#include "ferry/pixel_state.h"

// GL keeps one set of state for pixels that it takes in, and another for those that it gives out.
static const struct ferry_pixel_direction {
    GLenum target;
    GLenum binding;
    int on_es;                              // OpenGL ES has only this many of the settings
    GLenum packing[FERRY_PACKING_SETTINGS]; // the alignment comes first
} directions[] = {
    {GL_PIXEL_UNPACK_BUFFER,
     GL_PIXEL_UNPACK_BUFFER_BINDING,
     6,
     {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
      GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES}},
    {GL_PIXEL_PACK_BUFFER,
     GL_PIXEL_PACK_BUFFER_BINDING,
     4,
     {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
      GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES}},
};

// A compatibility profile also does arithmetic on the pixels. The four scales come first.
static const GLenum transfer[FERRY_TRANSFER_SETTINGS] = {
    GL_RED_SCALE,  GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_RED_BIAS,
    GL_GREEN_BIAS, GL_BLUE_BIAS,   GL_ALPHA_BIAS, GL_MAP_COLOR,
};

static int packing_count(const ferry_gl *gl, const ferry_pixel_state *state) {
    return gl->es ? state->way->on_es : FERRY_PACKING_SETTINGS;
}

ferry_pixel_state ferry_pixel_state_set(const ferry_gl *gl, bool pack, GLenum target,
                                        GLuint texture, GLuint buffer) {
    const struct ferry_pixel_direction *way = &directions[pack];
    ferry_pixel_state saved = {way, target, ferry_gl_swap_texture(gl, target, texture),
                               ferry_gl_integer(gl, way->binding)};
    gl->BindBuffer(way->target, buffer);
    for (int i = 0; i < packing_count(gl, &saved); i++) {
        saved.packing[i] = ferry_gl_integer(gl, way->packing[i]);
        gl->PixelStorei(way->packing[i], i == 0 ? 1 : 0);
    }
    for (int i = 0; gl->PixelTransferf && i < FERRY_TRANSFER_SETTINGS; i++) {
        gl->GetFloatv(transfer[i], &saved.transfer[i]);
        gl->PixelTransferf(transfer[i], i < 4 ? 1 : 0);
    }
    return saved;
}

void ferry_pixel_state_restore(const ferry_gl *gl, const ferry_pixel_state *saved) {
    for (int i = 0; i < packing_count(gl, saved); i++)
        gl->PixelStorei(saved->way->packing[i], saved->packing[i]);
    for (int i = 0; gl->PixelTransferf && i < FERRY_TRANSFER_SETTINGS; i++)
        gl->PixelTransferf(transfer[i], saved->transfer[i]);
    gl->BindTexture(saved->target, saved->texture);
    gl->BindBuffer(saved->way->target, (GLuint)saved->buffer);
}
