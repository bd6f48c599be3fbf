// GL images for the library's tests, made and read without the library's help.
#pragma once

#include "support/context.h"

typedef struct test_format {
    ferry_format format;
    GLenum internal;
    GLenum components;
    GLenum type;
    size_t bytes;
} test_format;

// One for each of the library's formats.
enum {
    TEST_FORMATS = 30
};
extern const test_format test_formats[TEST_FORMATS];
const test_format *test_format_of(ferry_format format);

// Bytes that are ordinary numbers in every format, and differ with the salt. The caller frees them.
uint8_t *plain_bytes(size_t count, uint32_t salt);

// Makes the buffer, texture or renderbuffer that a complete descriptor describes.
GLuint object_create(const ferry_channel_desc *desc);
void object_delete(const ferry_channel_desc *desc);
// With a PBO bound, an image's pointer is an offset into that.
void object_write(const ferry_channel_desc *desc, const void *bytes);
void object_read(const ferry_channel_desc *desc, void *bytes);
