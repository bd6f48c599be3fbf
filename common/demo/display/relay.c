#include "demo/display/relay.h"

#include "demo/demo.h"

static size_t picture_bytes(demo_extent size) {
    return 4 * (size_t)size.width * (size_t)size.height;
}

bool demo_relay_open(demo_relay *relay, const demo_headless *source, demo_window *window,
                     demo_extent size) {
    *relay = (demo_relay){source, window};
    const ferry_desc to_host = {demo_headless_get_proc_address, "cpu", "auto", .accept_cpu = true};
    const ferry_channel_desc pictures = {
        .bytes = picture_bytes(size), .depth = 2, .backward = true};
    return demo_ferry_succeeded(ferry_open(&to_host, &relay->ferry)) &&
           demo_ferry_succeeded(ferry_channel_create(relay->ferry, &pictures, &relay->pictures));
}

void demo_relay_close(demo_relay *relay) {
    ferry_close(relay->ferry);
    *relay = (demo_relay){0};
}

// A resize drops the picture that is on its way, so whichever comes next has the canvas's size.
static bool send(demo_relay *relay, const demo_canvas *canvas) {
    const ferry_frame *frame = NULL;
    if (!demo_ferry_succeeded(ferry_channel_resize(relay->pictures, picture_bytes(canvas->size))) ||
        !demo_ferry_succeeded(ferry_channel_begin(relay->pictures, &frame)))
        return false;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, frame->buffer);
    glReadPixels(0, 0, canvas->size.width, canvas->size.height, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return demo_gl_check("reading the picture") &&
           demo_ferry_succeeded(ferry_channel_submit(relay->pictures));
}

static void fit_copy(demo_relay *relay, demo_extent size) {
    if (!relay->texture) {
        glGenTextures(1, &relay->texture);
        glGenFramebuffers(1, &relay->copy.framebuffer);
    }
    relay->copy.size = size;
    glBindTexture(GL_TEXTURE_2D, relay->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size.width, size.height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                 NULL);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, relay->copy.framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, relay->texture, 0);
}

static bool put_in_window(demo_relay *relay, const void *pixels, demo_extent size,
                          demo_extent window) {
    if (!demo_extents_equal(size, relay->copy.size))
        fit_copy(relay, size);
    glBindTexture(GL_TEXTURE_2D, relay->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_BGRA, GL_UNSIGNED_BYTE,
                    pixels);
    demo_canvas_show(&relay->copy, window);
    demo_window_swap(relay->window);
    return demo_gl_check("showing the picture in the window");
}

bool demo_relay_show(demo_relay *relay, const demo_canvas *canvas, demo_extent window,
                     bool newest) {
    // Another shape may have the same count of bytes, and so leave the channel as it was.
    newest |= !demo_extents_equal(canvas->size, relay->copy.size);
    const ferry_view *view = NULL;
    const double started = demo_now();
    if (!send(relay, canvas) ||
        !demo_ferry_succeeded(
            (newest ? ferry_channel_drain : ferry_channel_view)(relay->pictures, &view)))
        return false;
    relay->crossing_ms = 1e3 * (demo_now() - started);

    const bool shown =
        demo_relay_enter_window(relay) && put_in_window(relay, view->data, canvas->size, window);
    return demo_relay_leave_window(relay) && shown;
}

// A thread cannot hold an EGL context and a GLX one at once, so each is let go first.
bool demo_relay_enter_window(const demo_relay *relay) {
    demo_headless_release_context(relay->source);
    return demo_window_take_context(relay->window);
}

bool demo_relay_leave_window(const demo_relay *relay) {
    demo_window_release_context();
    return demo_headless_take_context(relay->source);
}
