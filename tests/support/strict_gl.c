// Preloaded into a demo, to hold it to rules that llvmpipe and NVIDIA's GL do not enforce. It
// prints "strict_gl: broke RULE" for each breach, and "strict_gl: dispatch" for each dispatch.
//
// Like NVIDIA's driver, it reports the version that the context was asked for, and no higher.
// STRICT_GL_MESSAGE, a type of debug message, has GL send one when a program is deleted, as is done
// in a demo's clean-up. STRICT_GL_ERROR has a real error made there, which glGetError does not
// show.
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <EGL/egl.h>
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*function)(void);

static function next(const char *name) {
    const void *address = dlsym(RTLD_NEXT, name);
    function found = NULL;
    memcpy(&found, &address, sizeof address);
    return found;
}
#define NEXT(name) ((__typeof__(&(name)))next(#name))

static void require(bool kept, const char *rule) {
    if (!kept)
        fprintf(stderr, "strict_gl: broke %s\n", rule);
}

static GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

// ---- Versions -----------------------------------------------------------------------------------

static char version[] = "1.0";

static void note_request(int key, int value, int major_key, int minor_key) {
    if (key == major_key || key == minor_key)
        version[key == major_key ? 0 : 2] = (char)('0' + value);
}

void glfwWindowHint(int hint, int value) {
    note_request(hint, value, GLFW_CONTEXT_VERSION_MAJOR, GLFW_CONTEXT_VERSION_MINOR);
    NEXT(glfwWindowHint)(hint, value);
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context,
                            const EGLint *attrib_list) {
    for (const EGLint *pair = attrib_list; pair && *pair != EGL_NONE; pair += 2)
        note_request(pair[0], pair[1], EGL_CONTEXT_MAJOR_VERSION, EGL_CONTEXT_MINOR_VERSION);
    return NEXT(eglCreateContext)(dpy, config, share_context, attrib_list);
}

const GLubyte *glGetString(GLenum name) {
    return name == GL_VERSION ? (const GLubyte *)version : NEXT(glGetString)(name);
}

static void shader_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                          const GLint *lengths) {
    GLint type = 0;
    glGetShaderiv(shader, GL_SHADER_TYPE, &type);
    if (type == GL_COMPUTE_SHADER)
        require(strcmp(version, "4.3") >= 0 && strncmp(parts[0], "#version 430", 12) == 0,
                "version");
    glShaderSource(shader, count, parts, lengths);
}

// ---- What a program reads and writes ------------------------------------------------------------

typedef struct texture_kind {
    GLenum sampler;
    GLenum image;
    GLenum target;
    GLenum binding;
} texture_kind;

static const texture_kind kinds[] = {
    {GL_SAMPLER_2D, GL_IMAGE_2D, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_UNSIGNED_INT_SAMPLER_2D, GL_UNSIGNED_INT_IMAGE_2D, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_SAMPLER_3D, GL_IMAGE_3D, GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_SAMPLER_2D_ARRAY, GL_IMAGE_2D_ARRAY, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
};

static GLint drawn_texture(void) {
    GLint type = GL_NONE, name = 0;
    if (integer(GL_DRAW_FRAMEBUFFER_BINDING))
        glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    if (type == GL_TEXTURE)
        glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    return name;
}

static GLint image_state(GLenum name, GLint unit) {
    GLint value = 0;
    glGetIntegeri_v(name, (GLuint)unit, &value);
    return value;
}

static void check_sampler(const texture_kind *kind, GLint unit, bool computing) {
    const GLint active = integer(GL_ACTIVE_TEXTURE);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    const GLint texture = integer(kind->binding);
    GLint filter = 0;
    glGetTexParameteriv(kind->target, GL_TEXTURE_MIN_FILTER, &filter);
    glActiveTexture((GLenum)active);
    require(texture != 0, "unbound");
    require(texture != drawn_texture(), "attached");
    // A kernel may read one level of the texture that it writes, but not blend two.
    if (computing && texture == image_state(GL_IMAGE_BINDING_NAME, 0))
        require(filter == GL_LINEAR_MIPMAP_NEAREST, "levels");
}

static void check_image(const texture_kind *kind, GLint unit) {
    const GLint texture = image_state(GL_IMAGE_BINDING_NAME, unit);
    GLint target = 0;
    glGetTextureParameteriv((GLuint)texture, GL_TEXTURE_TARGET, &target);
    require((GLenum)target == kind->target &&
                (target == GL_TEXTURE_2D || image_state(GL_IMAGE_BINDING_LAYERED, unit)),
            "layers");
    require(texture != drawn_texture(), "attached");
}

static void check_program(bool computing) {
    const GLuint program = (GLuint)integer(GL_CURRENT_PROGRAM);
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[128];
        GLint size = 0, unit = 0;
        GLenum type = 0;
        glGetActiveUniform(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        for (const texture_kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds;
             kind++) {
            if (type != kind->sampler && type != kind->image)
                continue;
            glGetUniformiv(program, glGetUniformLocation(program, name), &unit);
            if (type == kind->sampler)
                check_sampler(kind, unit, computing);
            else
                check_image(kind, unit);
        }
    }
}

// ---- Barriers -----------------------------------------------------------------------------------

// The barriers that must come before the next access of each kind.
static GLbitfield owed;

// Any access may be to the image that the next kernel overwrites.
static void access_by(GLbitfield barriers) {
    require(!(owed & barriers), "barrier");
    owed |= GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;
}

static void memory_barrier(GLbitfield barriers) {
    owed &= ~barriers;
    glMemoryBarrier(barriers);
}

static void dispatch_compute(GLuint x, GLuint y, GLuint z) {
    fputs("strict_gl: dispatch\n", stderr);
    check_program(true);
    access_by(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    owed = GL_ALL_BARRIER_BITS;
    glDispatchCompute(x, y, z);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    check_program(false);
    access_by(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    NEXT(glDrawArrays)(mode, first, count);
}

static void draw_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    check_program(false);
    access_by(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    glDrawArraysInstanced(mode, first, count, instances);
}

static void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1,
                 GLint to_y1, GLbitfield mask, GLenum filter) {
    access_by(GL_FRAMEBUFFER_BARRIER_BIT);
    glBlitFramebuffer(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, mask, filter);
}

// GL allows this with no framebuffer to draw on, but NVIDIA's then takes a third of a second.
void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels) {
    require(glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "reading");
    access_by(GL_FRAMEBUFFER_BARRIER_BIT);
    NEXT(glReadPixels)(x, y, width, height, format, type, pixels);
}

static void generate_mipmap(GLenum target) {
    access_by(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    glGenerateMipmap(target);
}

// ---- Faults on request --------------------------------------------------------------------------

static void delete_program(GLuint program) {
    const char *type = getenv("STRICT_GL_MESSAGE");
    if (type)
        glDebugMessageInsert(GL_DEBUG_SOURCE_THIRD_PARTY, (GLenum)strtol(type, NULL, 0), 1,
                             GL_DEBUG_SEVERITY_MEDIUM, -1, "a test's message");
    if (getenv("STRICT_GL_ERROR")) {
        glEnable(GL_TEXTURE_WIDTH);
        glGetError();
    }
    glDeleteProgram(program);
}

// GLEW finds here all that came after GL 1.1, under EGL too.
function glXGetProcAddressARB(const GLubyte *name);
function glXGetProcAddressARB(const GLubyte *name) {
    const struct {
        const char *name;
        function replacement;
    } replaced[] = {
        {"glGetString", (function)glGetString},
        {"glShaderSource", (function)shader_source},
        {"glMemoryBarrier", (function)memory_barrier},
        {"glDispatchCompute", (function)dispatch_compute},
        {"glDrawArraysInstanced", (function)draw_instanced},
        {"glBlitFramebuffer", (function)blit},
        {"glGenerateMipmap", (function)generate_mipmap},
        {"glDeleteProgram", (function)delete_program},
    };
    for (size_t i = 0; i < sizeof replaced / sizeof *replaced; i++)
        if (strcmp((const char *)name, replaced[i].name) == 0)
            return replaced[i].replacement;
    return NEXT(glXGetProcAddressARB)(name);
}
