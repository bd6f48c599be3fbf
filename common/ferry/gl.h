// One GL context's functions. A process may hold two vendors' contexts, so nothing here is global.
// Each helper checks for errors and puts back the bindings that it changes.
#pragma once

#include <GL/gl.h>
#include <GL/glext.h>

#include "ferry.h"

#define FERRY_GL_FUNCTIONS(X)                                                                      \
    X(void, BindBuffer, GLenum, GLuint)                                                            \
    X(void, BindTexture, GLenum, GLuint)                                                           \
    X(void, BindVertexArray, GLuint)                                                               \
    X(void, BufferData, GLenum, GLsizeiptr, const void *, GLenum)                                  \
    X(void, BufferSubData, GLenum, GLintptr, GLsizeiptr, const void *)                             \
    X(GLenum, ClientWaitSync, GLsync, GLbitfield, GLuint64)                                        \
    X(void, CopyBufferSubData, GLenum, GLenum, GLintptr, GLintptr, GLsizeiptr)                     \
    X(void, DeleteBuffers, GLsizei, const GLuint *)                                                \
    X(void, DeleteSync, GLsync)                                                                    \
    X(void, DeleteTextures, GLsizei, const GLuint *)                                               \
    X(void, DeleteVertexArrays, GLsizei, const GLuint *)                                           \
    X(GLsync, FenceSync, GLenum, GLbitfield)                                                       \
    X(void, Flush, void)                                                                           \
    X(void, GenBuffers, GLsizei, GLuint *)                                                         \
    X(void, GenTextures, GLsizei, GLuint *)                                                        \
    X(void, GenVertexArrays, GLsizei, GLuint *)                                                    \
    X(void, GetBufferSubData, GLenum, GLintptr, GLsizeiptr, void *)                                \
    X(GLenum, GetError, void)                                                                      \
    X(void, GetIntegerv, GLenum, GLint *)                                                          \
    X(const GLubyte *, GetString, GLenum)                                                          \
    X(const GLubyte *, GetStringi, GLenum, GLuint)                                                 \
    X(void, GetTexImage, GLenum, GLint, GLenum, GLenum, void *)                                    \
    X(void, GetVertexAttribiv, GLuint, GLenum, GLint *)                                            \
    X(GLboolean, IsVertexArray, GLuint)                                                            \
    X(void *, MapBufferRange, GLenum, GLintptr, GLsizeiptr, GLbitfield)                            \
    X(void, PixelStorei, GLenum, GLint)                                                            \
    X(void, TexImage2D, GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum,             \
      const void *)                                                                                \
    X(void, TexImage3D, GLenum, GLint, GLint, GLsizei, GLsizei, GLsizei, GLint, GLenum, GLenum,    \
      const void *)                                                                                \
    X(void, TexParameteri, GLenum, GLenum, GLint)                                                  \
    X(void, TexSubImage2D, GLenum, GLint, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum,          \
      const void *)                                                                                \
    X(void, TexSubImage3D, GLenum, GLint, GLint, GLint, GLint, GLsizei, GLsizei, GLsizei, GLenum,  \
      GLenum, const void *)                                                                        \
    X(GLboolean, UnmapBuffer, GLenum)                                                              \
    X(void, VertexAttribDivisor, GLuint, GLuint)

typedef struct ferry_gl {
#define FERRY_GL_MEMBER(result, name, ...) result (*(name))(__VA_ARGS__);
    FERRY_GL_FUNCTIONS(FERRY_GL_MEMBER)
#undef FERRY_GL_MEMBER
    // NULL where the context lacks them.
    PFNGLBUFFERSTORAGEPROC BufferStorage;
    PFNGLGETUNSIGNEDBYTEI_VEXTPROC GetUnsignedBytei_vEXT;
    PFNGLIMPORTMEMORYFDEXTPROC ImportMemoryFdEXT; // and with it, those below
    PFNGLCREATEMEMORYOBJECTSEXTPROC CreateMemoryObjectsEXT;
    PFNGLDELETEMEMORYOBJECTSEXTPROC DeleteMemoryObjectsEXT;
    PFNGLMEMORYOBJECTPARAMETERIVEXTPROC MemoryObjectParameterivEXT;
    PFNGLBUFFERSTORAGEMEMEXTPROC BufferStorageMemEXT;

    GLuint marker; // the vertex array by which the context is known, or 0
    GLint token[2];
    bool abandoned; // the context is out of reach, so its objects are left alone
} ferry_gl;

ferry_status ferry_gl_load(ferry_gl *gl, ferry_gl_loader get_proc_address);

// Marks the current context, so that ferry_gl_check_context can tell it from any other.
ferry_status ferry_gl_mark_context(ferry_gl *gl);
// Errors: STATE. An unmarked context always passes.
ferry_status ferry_gl_check_context(const ferry_gl *gl, const char *call);
// Makes every deletion do nothing, since the names would mean another context's objects.
void ferry_gl_abandon(ferry_gl *gl);

// Empties GL's error flags, and returns the first.
GLenum ferry_gl_take_error(const ferry_gl *gl);
ferry_status ferry_gl_check(const ferry_gl *gl, const char *what);

const char *ferry_gl_string(const ferry_gl *gl, GLenum name);
GLint ferry_gl_integer(const ferry_gl *gl, GLenum name);
bool ferry_gl_device_uuid(const ferry_gl *gl, unsigned char uuid[16]);

// Each creates a buffer, which the caller deletes even after a failure.
ferry_status ferry_gl_buffer_create(const ferry_gl *gl, size_t bytes, GLenum usage, GLuint *buffer);
ferry_status ferry_gl_buffer_create_mapped(const ferry_gl *gl, size_t bytes, GLbitfield more_flags,
                                           GLuint *buffer, void **mapping);
ferry_status ferry_gl_buffer_create_in(const ferry_gl *gl, GLuint memory, size_t bytes,
                                       GLuint *buffer);

// Makes a memory object, which the caller deletes even after a failure. Takes over the descriptor.
ferry_status ferry_gl_memory_import(const ferry_gl *gl, int descriptor, size_t bytes,
                                    GLuint *memory);

ferry_status ferry_gl_buffer_map(const ferry_gl *gl, GLuint buffer, size_t bytes, GLbitfield access,
                                 void **mapping);
ferry_status ferry_gl_buffer_unmap(const ferry_gl *gl, GLuint buffer);
ferry_status ferry_gl_buffer_write(const ferry_gl *gl, GLuint buffer, size_t bytes,
                                   const void *data);
ferry_status ferry_gl_buffer_read(const ferry_gl *gl, GLuint buffer, size_t bytes, void *data);
ferry_status ferry_gl_buffer_copy(const ferry_gl *gl, GLuint source, size_t source_offset,
                                  GLuint target, size_t target_offset, size_t bytes);

// Replaces *fence with one that follows every command so far.
ferry_status ferry_gl_fence_set(const ferry_gl *gl, GLsync *fence);
// Waits for *fence, if there is one, and deletes it.
ferry_status ferry_gl_fence_wait(const ferry_gl *gl, GLsync *fence);
