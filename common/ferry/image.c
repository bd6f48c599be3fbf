#include "ferry/image.h"

#include "ferry/error.h"

typedef struct pixel_format {
    GLint internal;
    GLenum components;
    GLenum type;
    size_t bytes;
} pixel_format;

static const pixel_format formats[] = {
    [FERRY_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [FERRY_FORMAT_R16F] = {GL_R16F, GL_RED, GL_HALF_FLOAT, 2},
    [FERRY_FORMAT_RG16F] = {GL_RG16F, GL_RG, GL_HALF_FLOAT, 4},
    [FERRY_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
    [FERRY_FORMAT_R32F] = {GL_R32F, GL_RED, GL_FLOAT, 4},
    [FERRY_FORMAT_RG32F] = {GL_RG32F, GL_RG, GL_FLOAT, 8},
    [FERRY_FORMAT_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
};

enum {
    PACKING_SETTINGS = 7
};

// GL keeps one set of state for pixels that it takes in, and another for those that it gives out.
typedef struct direction {
    GLenum target;
    GLenum binding;
    GLenum packing[PACKING_SETTINGS]; // the alignment comes first
} direction;

static const direction unpack = {
    GL_PIXEL_UNPACK_BUFFER,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
     GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES},
};

static const direction pack = {
    GL_PIXEL_PACK_BUFFER,
    GL_PIXEL_PACK_BUFFER_BINDING,
    {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
     GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES},
};

typedef struct saved_state {
    const direction *way;
    GLenum target;
    GLint texture;
    GLint buffer;
    GLint packing[PACKING_SETTINGS];
} saved_state;

// Whatever the program has set, Ferry's rows are tightly packed.
static saved_state bind(const ferry_gl *gl, const direction *way, const ferry_channel_desc *image,
                        GLuint texture, GLuint buffer) {
    const bool is_array = image->layers > 0;
    saved_state saved = {
        .way = way,
        .target = is_array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D,
        .texture =
            ferry_gl_integer(gl, is_array ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D),
        .buffer = ferry_gl_integer(gl, way->binding),
    };
    for (int i = 0; i < PACKING_SETTINGS; i++) {
        saved.packing[i] = ferry_gl_integer(gl, way->packing[i]);
        gl->PixelStorei(way->packing[i], i == 0 ? 1 : 0);
    }
    gl->BindTexture(saved.target, texture);
    gl->BindBuffer(way->target, buffer);
    return saved;
}

static void restore(const ferry_gl *gl, const saved_state *saved) {
    for (int i = 0; i < PACKING_SETTINGS; i++)
        gl->PixelStorei(saved->way->packing[i], saved->packing[i]);
    gl->BindTexture(saved->target, (GLuint)saved->texture);
    gl->BindBuffer(saved->way->target, (GLuint)saved->buffer);
}

size_t ferry_channel_bytes(const ferry_channel_desc *desc) {
    if (!desc || desc->format == FERRY_FORMAT_BUFFER)
        return desc ? desc->bytes : 0;
    if ((size_t)desc->format >= FERRY_COUNT(formats) || desc->width < 0 || desc->height < 0)
        return 0;
    return (size_t)desc->width * (size_t)desc->height * formats[desc->format].bytes *
           (size_t)(desc->layers > 0 ? desc->layers : 1);
}

ferry_status ferry_image_measure(const ferry_gl *gl, const ferry_channel_desc *image,
                                 size_t *bytes) {
    if ((size_t)image->format >= FERRY_COUNT(formats))
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT, "%d is not a ferry_format", (int)image->format);
    if (image->width < 1 || image->height < 1)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT, "an image is at least 1 x 1, not %d x %d",
                           image->width, image->height);
    if (image->layers < 0 || image->bytes != 0)
        return FERRY_RAISE(FERRY_ERROR_ARGUMENT,
                           "an image channel takes 0 or more layers, and no byte count");
    const GLint max_side = ferry_gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    const GLint max_layers = ferry_gl_integer(gl, GL_MAX_ARRAY_TEXTURE_LAYERS);
    if (image->width > max_side || image->height > max_side)
        return FERRY_RAISE(
            FERRY_ERROR_REFUSED,
            "an image of %d x %d is past this GL's limit of %d a side; use a smaller one",
            image->width, image->height, max_side);
    if (image->layers > max_layers)
        return FERRY_RAISE(FERRY_ERROR_REFUSED,
                           "%d layers are past this GL's limit of %d; use fewer", image->layers,
                           max_layers);
    *bytes = ferry_channel_bytes(image);
    return FERRY_OK;
}

ferry_status ferry_image_create(const ferry_gl *gl, const ferry_channel_desc *image,
                                GLuint *texture) {
    gl->GenTextures(1, texture);
    const saved_state saved = bind(gl, &unpack, image, *texture, 0);
    // GL's default filter wants mipmaps, and samples black without them.
    gl->TexParameteri(saved.target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    restore(gl, &saved);
    return ferry_image_resize(gl, image, *texture);
}

ferry_status ferry_image_resize(const ferry_gl *gl, const ferry_channel_desc *image,
                                GLuint texture) {
    const pixel_format *format = &formats[image->format];
    const saved_state saved = bind(gl, &unpack, image, texture, 0);
    if (image->layers > 0)
        gl->TexImage3D(saved.target, 0, format->internal, image->width, image->height,
                       image->layers, 0, format->components, format->type, NULL);
    else
        gl->TexImage2D(saved.target, 0, format->internal, image->width, image->height, 0,
                       format->components, format->type, NULL);
    restore(gl, &saved);
    return ferry_gl_check(gl, "glTexImage");
}

ferry_status ferry_image_update(const ferry_gl *gl, const ferry_channel_desc *image, GLuint texture,
                                GLuint buffer) {
    const pixel_format *format = &formats[image->format];
    const saved_state saved = bind(gl, &unpack, image, texture, buffer);
    if (image->layers > 0)
        gl->TexSubImage3D(saved.target, 0, 0, 0, 0, image->width, image->height, image->layers,
                          format->components, format->type, NULL);
    else
        gl->TexSubImage2D(saved.target, 0, 0, 0, image->width, image->height, format->components,
                          format->type, NULL);
    restore(gl, &saved);
    return ferry_gl_check(gl, "glTexSubImage");
}

ferry_status ferry_image_read(const ferry_gl *gl, const ferry_channel_desc *image, GLuint texture,
                              GLuint buffer) {
    const pixel_format *format = &formats[image->format];
    const saved_state saved = bind(gl, &pack, image, texture, buffer);
    gl->GetTexImage(saved.target, 0, format->components, format->type, NULL);
    restore(gl, &saved);
    return ferry_gl_check(gl, "glGetTexImage");
}
