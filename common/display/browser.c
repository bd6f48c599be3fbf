// A display in browsers. EGL draws, and the server of common/serve encodes and sends.
//
// Where the compute GPU draws, the picture reaches the server as that GPU's memory, so only the
// JPEG crosses the link. The ring has one slot: a second would make every picture a frame late.
#include "display/display.h"
#include "display/headless.h"
#include "display/open.h"
#include "display/readback.h"
#include "serve/serve.h"

#define SAME(first, second) ((int)(first) == (int)(second))
_Static_assert(SAME(FERRY_PAGE_ESCAPE, FERRY_KEY_ESCAPE) && SAME(FERRY_PAGE_END, FERRY_KEY_END) &&
                   SAME(FERRY_PAGE_KEY_LIMIT, FERRY_KEY_LIMIT) &&
                   SAME(FERRY_PAGE_MIDDLE, FERRY_BUTTON_MIDDLE),
               "a page's codes are passed on as they are");

// ---- Input --------------------------------------------------------------------------------------

static void add_event(ferry_display *self, const ferry_page_event *heard) {
    static const ferry_event_kind kinds[] = {
        [FERRY_PAGE_MOVE] = FERRY_EVENT_MOVE,           [FERRY_PAGE_BUTTON] = FERRY_EVENT_BUTTON,
        [FERRY_PAGE_WHEEL] = FERRY_EVENT_WHEEL,         [FERRY_PAGE_KEY] = FERRY_EVENT_KEY,
        [FERRY_PAGE_CHARACTER] = FERRY_EVENT_CHARACTER, [FERRY_PAGE_LEAVE] = FERRY_EVENT_LEAVE,
    };
    const ferry_event_kind kind = kinds[heard->kind];
    if (kind == FERRY_EVENT_MOVE || kind == FERRY_EVENT_BUTTON || kind == FERRY_EVENT_WHEEL) {
        self->pointer_x = heard->x * (float)self->input.width;
        self->pointer_y = heard->y * (float)self->input.height;
    }
    ferry_display_add_event(self, (ferry_event){kind, heard->code, heard->down, heard->repeat,
                                                .scroll = heard->scroll});
}

static void poll_pages(ferry_display *self, bool changed, double seconds) {
    const ferry_demand demand = ferry_server_wait(self->browser.server, changed, seconds);
    ferry_input *input = &self->input;
    input->wanted = demand.wanted;
    input->viewers = demand.viewers;
    if (!ferry_extent_is_empty(demand.size)) {
        input->width = demand.size.width;
        input->height = demand.size.height;
        input->scale = demand.scale;
    }
    // What does not fit waits for the next poll.
    ferry_page_event heard;
    while (input->event_count < FERRY_MOST_EVENTS &&
           ferry_server_next_event(self->browser.server, &heard))
        add_event(self, &heard);
}

static void wake(ferry_display *self) {
    ferry_server_wake(self->browser.server);
}

static void set_title(ferry_display *self, const char *title, const char *status) {
    ferry_server_set_title(self->browser.server, title);
    ferry_server_set_status(self->browser.server, status);
}

// ---- Pictures -----------------------------------------------------------------------------------

static bool fits_a_page(ferry_extent size, ferry_status otherwise) {
    const int most = FERRY_SERVE_LARGEST_SIDE;
    return (size.width <= most && size.height <= most) ||
           DISPLAY_FAIL(otherwise, "a browser takes pictures up to %dx%d", most, most);
}

static bool resize(ferry_display *self) {
    ferry_desc desc = ferry_display_on_mesa;
    const ferry_message ordinal = ferry_sprintf("%d", self->info.drawing_device);
    if (self->info.drawing_device >= 0)
        desc = (ferry_desc){NULL, "auto", ordinal.text, .staging = "auto"};
    return fits_a_page(self->canvas.size, FERRY_ERROR_REFUSED) && ferry_readback_fit(self, desc, 1);
}

static void note_totals(ferry_display *self) {
    const ferry_server_totals totals = ferry_server_get_totals(self->browser.server);
    self->info.encoder = totals.encoder;
    self->info.pictures_sent = totals.pictures;
    self->info.bytes_sent = totals.bytes;
    self->info.encode_ms = totals.encode_ms;
    if (!totals.why_not_nvjpeg.text[0] || self->browser.has_told_of_encoder)
        return;
    self->browser.has_told_of_encoder = true;
    ferry_display_tell(
        &self->logger, FERRY_DISPLAY_MESSAGE_CPU_ENCODES,
        ferry_sprintf("the CPU encodes the pictures: %s", totals.why_not_nvjpeg.text).text);
}

static bool present(ferry_display *self, unsigned flags) {
    const ferry_extent size = self->canvas.size;
    glBindFramebuffer(GL_FRAMEBUFFER, self->canvas.framebuffer);
    if (self->overlay.draw)
        self->overlay.draw(self->overlay.user, size.width, size.height);
    const ferry_view *view = NULL;
    if (!ferry_readback_take(self, GL_RGBA, true, &view))
        return false;
    const ferry_served_picture picture = {
        .rgba = view->data,
        .size = size,
        .bottom_first = true,
        .unchanged = (flags & FERRY_PRESENT_UNCHANGED) != 0,
        .on_device = view->on_device,
        .device = ferry_get_info(self->readback.ferry)->device,
        .stream = view->stream,
    };
    ferry_message problem;
    if (!ferry_server_send(self->browser.server, &picture, &problem))
        return DISPLAY_FAIL(view->on_device ? FERRY_ERROR_CUDA : FERRY_ERROR_MEMORY, "%s",
                            problem.text);
    note_totals(self);
    return true;
}

// ---- Opening and closing ------------------------------------------------------------------------

static void close_display(ferry_display *self) {
    ferry_server_close(self->browser.server, NULL);
    ferry_close(self->readback.ferry);
    ferry_headless_backend.close(self);
}

static const ferry_screen pages = {poll_pages, wake, set_title};
static const ferry_display_backend browser_backend = {ferry_headless_get_proc_address, resize,
                                                      present, close_display, &pages};

// The address comes first, since starting a GPU takes a second or two.
static bool open_browser(ferry_display *self, const ferry_display_desc *desc) {
    const char *address = desc->serve ? desc->serve : "0";
    ferry_message problem;
    if (!fits_a_page((ferry_extent){desc->width, desc->height}, FERRY_ERROR_ARGUMENT))
        return false;
    if (!ferry_server_address_is_valid(address, &problem))
        return DISPLAY_FAIL(FERRY_ERROR_ARGUMENT, "%s", problem.text);
    self->browser.server = ferry_server_open(address, &problem);
    if (!self->browser.server)
        return DISPLAY_FAIL(FERRY_ERROR_REFUSED, "%s", problem.text);
    self->backend = &browser_backend;
    set_title(self, desc->title, "");
    const ferry_server_links *links = ferry_server_get_links(self->browser.server);
    self->info.link = links->steer;
    self->info.view_link = links->view;
    self->info.ssh_command = links->ssh;
    const bool opened = ferry_display_open_headless(self, desc);
    self->info.kind = FERRY_DISPLAY_BROWSER;
    return opened;
}

static bool open_without_window(ferry_display *self, const ferry_display_desc *desc) {
    return desc->kind == FERRY_DISPLAY_HEADLESS ? ferry_display_open_headless(self, desc)
                                                : open_browser(self, desc);
}

ferry_status ferry_display_open(const ferry_display_desc *desc, ferry_display **opened) {
    ferry_headless_allow_mixing();
    return ferry_display_create(desc, open_without_window, opened);
}
