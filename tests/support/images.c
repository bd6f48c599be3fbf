#include "support/images.h"

#include "base/pattern.h"

// clang-format off
#define FORMAT(name, components, type, bytes) {FERRY_FORMAT_##name, GL_##name, components, type, bytes}
#define FORMATS(suffix, integer, type, bytes)                                                      \
    FORMAT(R##suffix, GL_RED##integer, type, bytes),                                               \
    FORMAT(RG##suffix, GL_RG##integer, type, 2 * (size_t)(bytes)),                                 \
    FORMAT(RGBA##suffix, GL_RGBA##integer, type, 4 * (size_t)(bytes))
const test_format test_formats[] = {
    FORMATS(8, , GL_UNSIGNED_BYTE, 1),             FORMATS(16, , GL_UNSIGNED_SHORT, 2),
    FORMATS(16F, , GL_HALF_FLOAT, 2),              FORMATS(32F, , GL_FLOAT, 4),
    FORMATS(8UI, _INTEGER, GL_UNSIGNED_BYTE, 1),   FORMATS(8I, _INTEGER, GL_BYTE, 1),
    FORMATS(16UI, _INTEGER, GL_UNSIGNED_SHORT, 2), FORMATS(16I, _INTEGER, GL_SHORT, 2),
    FORMATS(32UI, _INTEGER, GL_UNSIGNED_INT, 4),   FORMATS(32I, _INTEGER, GL_INT, 4),
};
// clang-format on

const test_format *test_format_of(ferry_format format) {
    const test_format *found = test_formats;
    while (found->format != format)
        assert_true(++found < test_formats + TEST_FORMATS);
    return found;
}

uint8_t *plain_bytes(size_t count, uint32_t salt) {
    uint8_t *bytes = malloc(count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(0x20 + ferry_pattern_word(i, salt) % 61);
    return bytes;
}

typedef enum action {
    ALLOCATE,
    WRITE,
    READ,
} action;

static int at_level(int side, int level) {
    return side >> level ? side >> level : 1;
}

static void visit_texture(const ferry_channel_desc *desc, action what, uintptr_t at) {
    const test_format *format = test_format_of(desc->format);
    const bool cube = desc->target == GL_TEXTURE_CUBE_MAP, layered = desc->layers && !cube;
    glBindTexture(desc->target, desc->object);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int i = 0; i < (desc->levels ? desc->levels : 1) * (cube ? 6 : 1); i++) {
        const int level = cube ? i / 6 : i;
        const GLenum target = cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)i % 6 : desc->target;
        const int width = at_level(desc->width, level), height = at_level(desc->height, level);
        const int depth = layered ? at_level(desc->layers, target == GL_TEXTURE_3D ? level : 0) : 1;
        void *pixels = (void *)at; // NOLINT(performance-no-int-to-ptr)
        if (what == READ)
            glGetTexImage(target, level, format->components, format->type, pixels);
        else if (what == WRITE && layered)
            glTexSubImage3D(target, level, 0, 0, 0, width, height, depth, format->components,
                            format->type, pixels);
        else if (what == WRITE)
            glTexSubImage2D(target, level, 0, 0, width, height, format->components, format->type,
                            pixels);
        else if (layered)
            glTexImage3D(target, level, (GLint)format->internal, width, height, depth, 0,
                         format->components, format->type, NULL);
        else
            glTexImage2D(target, level, (GLint)format->internal, width, height, 0,
                         format->components, format->type, NULL);
        at += (size_t)(width * height * depth) * format->bytes;
    }
}

GLuint object_create(const ferry_channel_desc *desc) {
    ferry_channel_desc made = *desc;
    if (!desc->format) {
        glGenBuffers(1, &made.object);
        glBindBuffer(GL_ARRAY_BUFFER, made.object);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)desc->bytes, NULL, GL_DYNAMIC_DRAW);
    } else if (desc->target == GL_RENDERBUFFER) {
        glGenRenderbuffers(1, &made.object);
        glBindRenderbuffer(GL_RENDERBUFFER, made.object);
        glRenderbufferStorage(GL_RENDERBUFFER, test_format_of(desc->format)->internal, desc->width,
                              desc->height);
    } else {
        glGenTextures(1, &made.object);
        visit_texture(&made, ALLOCATE, 0);
        glTexParameteri(desc->target, GL_TEXTURE_MIN_FILTER,
                        desc->levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
        glTexParameteri(desc->target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        if (desc->levels > 1)
            glTexParameteri(desc->target, GL_TEXTURE_MAX_LEVEL, desc->levels - 1);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return made.object;
}

void object_delete(const ferry_channel_desc *desc) {
    if (!desc->format)
        glDeleteBuffers(1, &desc->object);
    else if (desc->target == GL_RENDERBUFFER)
        glDeleteRenderbuffers(1, &desc->object);
    else
        glDeleteTextures(1, &desc->object);
}

static void visit(const ferry_channel_desc *desc, action what, uintptr_t at) {
    if (desc->target != GL_RENDERBUFFER) {
        visit_texture(desc, what, at);
        return;
    }
    ferry_channel_desc twin = *desc;
    twin.target = GL_TEXTURE_2D;
    twin.object = object_create(&twin);
    const ferry_channel_desc *from = what == READ ? desc : &twin, *to = what == READ ? &twin : desc;
    if (what == WRITE)
        visit_texture(&twin, what, at);
    glCopyImageSubData(from->object, from->target, 0, 0, 0, 0, to->object, to->target, 0, 0, 0, 0,
                       desc->width, desc->height, 1);
    if (what == READ)
        visit_texture(&twin, what, at);
    object_delete(&twin);
}

void object_write(const ferry_channel_desc *desc, const void *bytes) {
    if (desc->format) {
        visit(desc, WRITE, (uintptr_t)bytes);
    } else {
        glBindBuffer(GL_ARRAY_BUFFER, desc->object);
        glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)desc->bytes, bytes);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void object_read(const ferry_channel_desc *desc, void *bytes) {
    if (desc->format) {
        visit(desc, READ, (uintptr_t)bytes);
    } else {
        glBindBuffer(GL_ARRAY_BUFFER, desc->object);
        glGetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)desc->bytes, bytes);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
}
