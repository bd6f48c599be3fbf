#include "display/viewer/thread.h"

#include <stdlib.h>

#include "base/samples.h"
#include "display/display.h"
#include "display/viewer/cuda_thread.h"
#include "display/viewer/image.h"
#include "display/viewer/mailbox.h"
#include "display/viewer/renderer.h"

static const double seconds_between_polls = 0.001; // of a picture that is on its way
// Pictures that follow each other as closely as this are a stream.
static const double seconds_in_stream = 0.01;

typedef struct runner {
    ferry_mailbox *box;
    ferry_display_logger logger; // the program's
    ferry_display *display;
    ferry_renderer renderer;
    ferry_message title;
    ferry_message status; // as it was last shown

    ferry_snapshot *arriving;
    ferry_snapshot *shown;
    bool has_arriving;
    bool is_loaded; // the renderer has `shown`, or there is none
    bool changed;   // since the last picture was presented
    ferry_range range;
    uint64_t pictures_drawn;
    double last_load; // when a new picture was last presented

    ferry_extent screen;
    ferry_cursor cursor;
    // These are copies of the mailbox's.
    ferry_viewport viewport;
    bool wants_screenshot;
    uint64_t screenshot_of;
    bool ends;
} runner;

// The program may start CUDA at any time, so this comes before each stretch of the thread's work.
static void spare_graph_captures(void) {
    if (FERRY_WITH_CUDA)
        ferry_cuda_relax_capture();
}

// ---- Taking what has come -----------------------------------------------------------------------

static bool asks_to_close(const ferry_event *event) {
    return event->kind == FERRY_EVENT_KEY && event->down &&
           (event->code == FERRY_KEY_ESCAPE || event->code == 'Q');
}

static void take_requests(runner *self, const ferry_input *input) {
    ferry_mailbox *box = self->box;
    const ferry_extent picture = self->renderer.texture ? self->renderer.size : self->screen;
    pthread_mutex_lock(&box->lock);
    for (int i = 0; i < input->event_count; i++) {
        self->changed |= ferry_viewport_follow(&box->viewport, &self->cursor, &input->events[i],
                                               picture, self->screen);
        self->ends |= asks_to_close(&input->events[i]);
    }
    self->changed |= box->viewport_is_new;
    box->viewport_is_new = false;
    self->viewport = box->viewport;
    self->wants_screenshot = box->wants_screenshot;
    self->screenshot_of = box->screenshot_of;
    self->ends |= box->wants_end || input->closed;
    pthread_mutex_unlock(&box->lock);
}

// The thread never waits for the program's stream, which may be seconds behind.
static bool take_picture(runner *self) {
    ferry_mailbox *box = self->box;
    pthread_mutex_lock(&box->lock);
    if (box->has_waiting && !self->has_arriving) {
        ferry_swap_snapshots(&box->waiting, &self->arriving);
        box->has_waiting = false;
        self->has_arriving = true;
    }
    pthread_mutex_unlock(&box->lock);
    spare_graph_captures();
    bool arrived = false;
    if (self->has_arriving && !self->arriving->backend->has_arrived(self->arriving, &arrived))
        return false;
    if (arrived) {
        ferry_swap_snapshots(&self->arriving, &self->shown);
        self->has_arriving = self->is_loaded = false;
        self->changed = true;
    }
    return true;
}

// ---- Drawing ------------------------------------------------------------------------------------

static bool draw(runner *self, bool is_to_be_read) {
    if (!self->is_loaded && !ferry_renderer_load(&self->renderer, self->shown, &self->range))
        return false;
    self->pictures_drawn += !self->is_loaded;
    self->is_loaded = true;
    const ferry_extent screen = self->screen;
    return (is_to_be_read
                ? ferry_display_begin(self->display, screen.width, screen.height) == FERRY_OK
                : ferry_display_begin_on_screen(self->display)) &&
           ferry_renderer_draw(&self->renderer, self->viewport, screen);
}

// In a stream, a window that gets a copy may stay a picture behind, so that it shows one while the
// GPU draws the next. It is then owed another turn, whether or not a new picture comes.
static bool present(runner *self) {
    const double now = ferry_now();
    const bool lags = ferry_display_get_info(self->display)->copies_to_window && !self->is_loaded &&
                      now - self->last_load < seconds_in_stream;
    const unsigned flags =
        (lags ? 0 : FERRY_PRESENT_AT_ONCE) | (self->changed ? 0 : FERRY_PRESENT_UNCHANGED);
    if (!self->is_loaded)
        self->last_load = now;
    self->changed = lags;
    return draw(self, false) && ferry_display_present(self->display, flags) == FERRY_OK;
}

static bool take_screenshot(runner *self) {
    ferry_mailbox *box = self->box;
    const size_t bytes = 4 * ferry_area(self->screen);
    uint8_t *rgba = realloc(box->screenshot_memory, bytes);
    if (!rgba)
        return DISPLAY_FAIL(FERRY_ERROR_MEMORY, "out of memory for a screenshot");
    box->screenshot_memory = rgba;
    box->screenshot = (ferry_screenshot){rgba, self->screen.width, self->screen.height};
    return draw(self, true) && ferry_display_read(self->display, rgba, bytes) == FERRY_OK;
}

// ---- Telling the user and the program -----------------------------------------------------------

static bool read_under_cursor(const runner *self, ferry_viewer_info *info) {
    const ferry_extent size = self->renderer.size;
    const ferry_placing placing = ferry_viewport_place(self->viewport, size, self->screen);
    const double column = placing.left + placing.step * (floor(self->cursor.x) + 0.5);
    const double row = placing.top + placing.step * (floor(self->cursor.y) + 0.5);
    if (!self->cursor.is_inside || column < 0 || row < 0 || column >= size.width ||
        row >= size.height)
        return true;
    info->row = (int)row;
    info->column = (int)column;
    return ferry_snapshot_read_pixel(self->shown, info->row, info->column, info->values);
}

static ferry_message caption(const ferry_image *image, const ferry_viewer_info *info) {
    const ferry_element_kind *kind = ferry_element_get(image->element);
    ferry_message line =
        ferry_sprintf("%dx%d %s, from %.*g to %.*g", image->width, image->height, kind->name,
                      kind->digits, info->low, kind->digits, info->high);
    if (info->row >= 0)
        FERRY_APPEND(line.text, " - row %d, column %d:", info->row, info->column);
    for (int channel = 0; info->row >= 0 && channel < image->channels; channel++)
        FERRY_APPEND(line.text, " %.*g", kind->digits, info->values[channel]);
    return line;
}

static void note_route(ferry_viewer_facts *facts, const ferry_info *info) {
    FERRY_SET(facts->route, "%s", info->route);
    FERRY_SET(facts->why, "%s", info->why);
    FERRY_SET(facts->compute, "%s", info->compute);
    FERRY_SET(facts->display, "%s", info->display);
}

// It describes what is on the screen, so it waits while a newer picture has yet to be drawn.
static bool tell(runner *self, int viewers, bool has_screenshot) {
    ferry_mailbox *box = self->box;
    ferry_viewer_info info = {ferry_display_get_info(self->display)->kind,
                              .pictures_drawn = self->pictures_drawn,
                              self->range.low,
                              self->range.high,
                              .row = -1,
                              .column = -1};
    if (self->is_loaded && self->renderer.texture) {
        if (!read_under_cursor(self, &info))
            return false;
        const ferry_message status = caption(&self->shown->image, &info);
        if (strcmp(status.text, self->status.text) != 0)
            ferry_display_set_title(self->display, self->title.text, status.text);
        self->status = status;
    }
    pthread_mutex_lock(&box->lock);
    if (self->is_loaded)
        box->facts.info = info;
    box->facts.info.viewers = viewers;
    note_route(&box->facts, ferry_get_info(self->renderer.ferry));
    if (has_screenshot) {
        box->wants_screenshot = false;
        pthread_cond_broadcast(&box->news);
    }
    pthread_mutex_unlock(&box->lock);
    return true;
}

// ---- The thread ---------------------------------------------------------------------------------

// Only a picture that finds the mailbox empty wakes the thread.
static double seconds_to_sleep(const runner *self, bool is_awaited) {
    if (self->has_arriving)
        return is_awaited ? seconds_between_polls : HUGE_VAL;
    pthread_mutex_lock(&self->box->lock);
    const bool has_waiting = self->box->has_waiting;
    pthread_mutex_unlock(&self->box->lock);
    return has_waiting ? 0 : HUGE_VAL;
}

static bool run(runner *self) {
    const bool is_seen = ferry_display_get_info(self->display)->kind != FERRY_DISPLAY_HEADLESS;
    for (double seconds = 0;;) {
        const ferry_input *input =
            ferry_display_poll(self->display, self->changed && is_seen, seconds);
        const ferry_extent screen = {input->width, input->height};
        self->changed |= !ferry_extents_equal(screen, self->screen);
        self->screen = screen;
        take_requests(self, input);
        if (self->ends)
            return true;
        // Twice, since one may have waited behind another that was on its way.
        for (int i = 0; i < 2; i++)
            if (!take_picture(self))
                return false;
        const bool shoots = self->wants_screenshot && self->shown->number >= self->screenshot_of;
        if ((shoots && !take_screenshot(self)) || (input->wanted && !present(self)) ||
            !tell(self, input->viewers, shoots))
            return false;
        seconds = seconds_to_sleep(self, input->viewers > 0 || (self->wants_screenshot && !shoots));
    }
}

// A caller that is filling a snapshot goes first, and the next one finds that the viewer has ended.
static void end(ferry_mailbox *box, bool succeeded, bool is_stuck) {
    pthread_mutex_lock(&box->filling_lock);
    spare_graph_captures();
    for (size_t i = 0; i < FERRY_COUNT(box->snapshots); i++)
        ferry_snapshot_free(&box->snapshots[i]);
    pthread_mutex_lock(&box->lock);
    box->display = NULL;
    box->desc = NULL;
    box->has_ended = true;
    box->is_stuck = is_stuck;
    box->facts.info.viewers = 0;
    box->failure = ferry_display_status(succeeded);
    FERRY_SET(box->why_failed.text, "%s", ferry_display_last_error());
    pthread_mutex_unlock(&box->filling_lock);
    pthread_cond_broadcast(&box->news);
    pthread_mutex_unlock(&box->lock);
}

static void on_loss(void *user, const char *cause) {
    end(((runner *)user)->box, DISPLAY_FAIL(FERRY_ERROR_GL, "%s", cause), true);
}

static void on_message(void *user, ferry_display_message_id id, const char *text) {
    ferry_display_tell(&((runner *)user)->logger, id, text);
}

static bool open_display(runner *self) {
    ferry_display_desc desc = *self->box->desc;
    ferry_desc compute = desc.compute ? *desc.compute : (ferry_desc){0};
    compute.accept_cpu = true;
    compute.dry_run = false;
    self->logger = (ferry_display_logger){desc.log, desc.user};
    FERRY_SET(self->title.text, "%s", desc.title ? desc.title : "Ferry");
    desc.compute = &compute;
    desc.log = on_message;
    desc.lost = on_loss;
    desc.user = self;
    return ferry_display_open(&desc, &self->display) == FERRY_OK &&
           ferry_renderer_open(&self->renderer, self->display, &compute);
}

static void announce(const runner *self) {
    ferry_mailbox *box = self->box;
    const ferry_display_info *info = ferry_display_get_info(self->display);
    pthread_mutex_lock(&box->lock);
    box->facts.info = (ferry_viewer_info){info->kind, .row = -1, .column = -1};
    if (info->kind == FERRY_DISPLAY_BROWSER) {
        FERRY_SET(box->facts.link, "%s", info->link);
        FERRY_SET(box->facts.view_link, "%s", info->view_link);
        FERRY_SET(box->facts.ssh_command, "%s", info->ssh_command);
    }
    note_route(&box->facts, ferry_get_info(self->renderer.ferry));
    box->display = self->display;
    box->desc = NULL;
    pthread_cond_broadcast(&box->news);
    pthread_mutex_unlock(&box->lock);
}

void *ferry_viewer_run(void *mailbox) {
    ferry_mailbox *box = mailbox;
    runner self = {box, .arriving = &box->snapshots[2], .shown = &box->snapshots[3],
                   .is_loaded = true};
    spare_graph_captures();
    bool succeeded = open_display(&self);
    spare_graph_captures();
    if (succeeded) {
        announce(&self);
        succeeded = run(&self);
    }
    pthread_mutex_lock(&box->lock);
    box->display = NULL;
    pthread_mutex_unlock(&box->lock);
    ferry_renderer_close(&self.renderer);
    ferry_display_close(self.display);
    end(box, succeeded, false);
    return NULL;
}
