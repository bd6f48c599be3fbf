// old_contexts gl|es: channels in a context that is no core profile. It is compiled for
// the double, and with ON_GPU for a real GPU that draws. OLD_VERSION sets Mesa's version.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "library/suite.h"
#include "support/gpu.h"
#include "support/images.h"
#if !ON_GPU
#include "double/double.h"
#endif

static bool es;

// What every one of these contexts has: a framebuffer to read, and a buffer to map.
static void read_back(const ferry_view *view, uint8_t *bytes) {
    if (view->buffer) {
        GLuint copy = 0;
        glGenBuffers(1, &copy);
        glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)view->bytes, NULL, GL_STREAM_READ);
        glBindBuffer(GL_COPY_READ_BUFFER, view->buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                            (GLsizeiptr)view->bytes);
        memcpy(bytes,
               glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)view->bytes, GL_MAP_READ_BIT),
               view->bytes);
        glDeleteBuffers(1, &copy);
        return;
    }
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, view->texture, 0);
    glReadPixels(0, 0, 400, 300, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glDeleteFramebuffers(1, &framebuffer);
}

static void set_red_scale(float scale) {
    if (!es)
        glPixelTransferf(GL_RED_SCALE, scale);
}

static void submit_and_keep_framebuffers(ferry_channel *channel) {
    GLuint framebuffers[2];
    GLint drawn = 0, read = 0;
    glGenFramebuffers(2, framebuffers);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    assert_ok(ferry_channel_submit(channel));
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read);
    assert_true((GLuint)drawn == framebuffers[0] && (GLuint)read == framebuffers[1]);
    glDeleteFramebuffers(2, framebuffers);
}

// Frames go out to a GL object, and come back from it on a second channel.
static void go_there_and_back(ferry_channel_desc desc, bool own) {
    const size_t bytes = ferry_channel_bytes(&desc);
    desc.object = own ? object_create(&desc) : 0;
    set_red_scale(0.5F);
    ferry_channel *out = suite_create(desc);
    ferry_channel_desc return_trip = *ferry_channel_get_desc(out);
    return_trip.backward = true;
    return_trip.depth = 2;
    ferry_channel *back = suite_create(return_trip);
    uint8_t *arrived = allocate_for_reads(suite_ferry, bytes);
    for (uint32_t i = 0; i < 3; i++) {
        uint8_t *sent = plain_bytes(bytes, i);
        const ferry_frame *frame = NULL;
        const ferry_view *view = NULL;
        assert_ok(ferry_channel_send(out, &(ferry_source){sent}));
        assert_ok(ferry_channel_view(out, &view));
        if (view->buffer || desc.width == 400) {
            set_red_scale(1);
            read_back(view, arrived);
            set_red_scale(0.5F);
            assert_memory_equal(arrived, sent, bytes);
        }
        assert_ok(ferry_channel_begin(back, &frame));
        submit_and_keep_framebuffers(back);
        assert_ok(ferry_channel_drain(back, &view));
        memset(arrived, 0, bytes);
        assert_ok(queue_read(view, arrived));
        assert_ok(await_reads(suite_ferry));
        assert_memory_equal(arrived, sent, bytes);
        free(sent);
    }
    ferry_channel_destroy(back);
    ferry_channel_destroy(out);
    free_for_reads(suite_ferry, arrived);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void expect_a_count_of_channels_to_serve_as_a_format(void) {
    ferry_channel_desc desc = {0, FERRY_FORMAT_RGBA8, 4, 4, .target = GL_TEXTURE_2D};
    desc.object = object_create(&desc);
    glTexImage2D(GL_TEXTURE_2D, 0, 4, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    ferry_channel_destroy(suite_create(desc));
    object_delete(&desc);
}

TEST(buffers_and_images_go_both_ways) {
    assert_ok(ferry_open(&(ferry_desc){context_get_proc_address, suite_route, .accept_cpu = true},
                         &suite_ferry));
    go_there_and_back((ferry_channel_desc){500000}, true);
    go_there_and_back((ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 400, 300}, false);
    go_there_and_back(
        (ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 400, 300, .target = GL_TEXTURE_2D}, true);
    go_there_and_back(
        (ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 8, 4, 4, .target = GL_TEXTURE_3D, .levels = 2},
        false);
    go_there_and_back(
        (ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 8, 8, .target = GL_TEXTURE_CUBE_MAP}, false);
    go_there_and_back((ferry_channel_desc){0, FERRY_FORMAT_RGBA8, 5, 3, .target = GL_RENDERBUFFER},
                      true);
    if (!es)
        expect_a_count_of_channels_to_serve_as_a_format();
    ferry_close(suite_ferry);
}

int main(int argc, char **argv) {
    es = argc > 1 && strcmp(argv[1], "es") == 0;
    const char *version = getenv("OLD_VERSION");
#if ON_GPU
    context_open(gpu_or_skip());
    EGLDisplay display = eglGetCurrentDisplay();
#else
    if (!version)
        return EXIT_FAILURE;
    setenv(es ? "MESA_GLES_VERSION_OVERRIDE" : "MESA_GL_VERSION_OVERRIDE", version, 1);
    context_load_with(double_get_proc_address);
    // The double has to ask for a texture's size, which OpenGL ES 3.0 will not tell.
    double_reset(&(double_machine){{{"Display", .draws = true}},
                                   .allows_default_stream = true,
                                   .refuses_gl_images = strcmp(version, "3.0") == 0});
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(display, NULL, NULL);
#endif
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, es ? 3 : 2, EGL_NONE};
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return EXIT_FAILURE;
    glewExperimental = GL_TRUE;
    glewInit();
    glGetError(); // GLEW asks what only a desktop GL knows
    printf("%s\n", glGetString(GL_VERSION));
    int failures = version && !strstr((const char *)glGetString(GL_VERSION), version);

    static const char *const ways[][2] = {{"cpu", "auto"},
                                          {"direct", "auto"},
                                          {"peer", "auto"},
                                          {"staged", "auto"},
                                          {"staged", "upload"}};
    const struct CMUnitTest tests[] = {cmocka_unit_test(buffers_and_images_go_both_ways)};
    for (size_t i = 0; i < COUNT(ways); i++) {
        suite_route = ways[i][0];
        setenv("FERRY_STAGING", ways[i][1], 1);
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    eglTerminate(display);
    eglReleaseThread();
    return failures != 0;
}
