#include "display/open.h"

#include <stdlib.h>
#include <string.h>

#include "display/display.h"
#include "display/headless.h"
#include "display/window.h"
#include "plan/request.h"

const ferry_desc ferry_display_on_mesa = {NULL, "cpu", "auto", .accept_cpu = true,
                                          .staging = "auto"};

// ---- Which GPU will compute ---------------------------------------------------------------------

// A malformed request counts as auto here. The real ferry_open reports it.
static ferry_request request_of(const ferry_desc *compute) {
    ferry_request request = {.draws = true, .accept_cpu = compute->accept_cpu};
    const ferry_request_text asked = {compute->route, compute->device, compute->staging};
    if (!ferry_request_parse(&request, asked, ferry_request_variables(), &(ferry_message){""}))
        return (ferry_request){.route = FERRY_ROUTE_AUTO};
    return request;
}

// A context cannot be put on the compute GPU before that is known, so Ferry is opened on trial. A
// dry run would not notice a busy or full GPU. The trial has no GL, because cudaGLGetDevices fails
// on EGL too once it has failed on a window.
static int try_device(ferry_desc compute, const char *device, const char *window_uuid,
                      bool *draws_window) {
    const ferry_desc desc = {.route = "auto",
                             .device = device,
                             .min_free_bytes = compute.min_free_bytes,
                             .staging = compute.staging,
                             .nonblocking_stream = true};
    ferry *trial = NULL;
    if (ferry_open(&desc, &trial) != FERRY_OK)
        return FERRY_NO_GPU;
    const int ordinal = ferry_get_info(trial)->device;
    *draws_window = strcmp(ferry_get_info(trial)->compute_uuid, window_uuid) == 0;
    ferry_close(trial);
    return ordinal;
}

// `window` is NULL if there is none.
static int plan_device(ferry_desc compute, const struct ferry_window_gl *window,
                       bool *draws_window) {
    const ferry_request request = request_of(&compute);
    const ferry_device_kind kind = request.device.kind;
    const char *uuid = window ? window->uuid : "";
    if (request.route == FERRY_ROUTE_CPU)
        return FERRY_NO_GPU;
    if (kind != FERRY_DEVICE_AUTO && kind != FERRY_DEVICE_DISPLAY)
        return try_device(compute, compute.device, uuid, draws_window);
    const int own = *uuid ? try_device(compute, uuid, uuid, draws_window) : FERRY_NO_GPU;
    if (own != FERRY_NO_GPU || (window && kind == FERRY_DEVICE_DISPLAY))
        return own;
    return try_device(compute, "auto", uuid, draws_window);
}

int ferry_display_plan_device(ferry_desc compute) {
    return plan_device(compute, NULL, &(bool){false});
}

// ---- Who draws ----------------------------------------------------------------------------------

static bool draw_on_gpu(ferry_display *self, int device, const char *otherwise) {
    if (!ferry_headless_open(&self->headless, device)) {
        ferry_display_tell(&self->logger, FERRY_DISPLAY_MESSAGE_GPU_CANNOT_DRAW,
                           ferry_headless_why_not_on(device, otherwise).text);
        return false;
    }
    self->info.drawing_device = device;
    return true;
}

bool ferry_display_open_headless(ferry_display *self, const ferry_display_desc *desc) {
    self->info.kind = FERRY_DISPLAY_HEADLESS;
    const int device = ferry_display_plan_device(*desc->compute);
    if ((device != FERRY_NO_GPU && draw_on_gpu(self, device, "")) ||
        ferry_headless_open(&self->headless, FERRY_NO_GPU))
        return ferry_context_start(&self->logger);
    const char *why = self->info.why_no_window;
    return DISPLAY_FAIL(FERRY_ERROR_REFUSED, "%s%s",
                        why ? ferry_sprintf("no window can be made (%s), and ", why).text : "",
                        ferry_headless_why_none());
}

// A dry run on the cpu route asks GL who it is, and leaves CUDA alone.
static bool identify_window(ferry_display *self) {
    ferry_desc desc = ferry_display_on_mesa;
    desc.get_proc_address = self->backend->get_proc_address;
    desc.dry_run = true;
    ferry *plan = NULL;
    if (!ferry_display_passes(ferry_open(&desc, &plan)))
        return false;
    const ferry_info *info = ferry_get_info(plan);
    FERRY_SET(self->window.vendor, "%s", info->display_vendor);
    FERRY_SET(self->window.renderer, "%s", info->display);
    FERRY_SET(self->window.uuid, "%s", info->display_uuid ? info->display_uuid : "");
    self->window.software = info->software_gl;
    self->info.window_vendor = self->window.vendor;
    self->info.window_renderer = self->window.renderer;
    self->info.window_uuid = info->display_uuid ? self->window.uuid : NULL;
    ferry_close(plan);
    return true;
}

static bool choose_who_draws(ferry_display *self, const ferry_display_desc *desc) {
    const bool gpu_is_better = desc->draw == FERRY_DRAW_AUTO && self->window.software &&
                               request_of(desc->compute).route == FERRY_ROUTE_AUTO;
    if (desc->draw != FERRY_DRAW_COMPUTE && !gpu_is_better)
        return true;
    bool draws_window = false;
    const int device = plan_device(*desc->compute, &self->window, &draws_window);
    if (device == FERRY_NO_GPU || draws_window) {
        self->info.drawing_device = device;
        return true;
    }
    ferry_window_release_context();
    if (!draw_on_gpu(self, device, gpu_is_better ? ", so the display draws" : ""))
        return ferry_window_take_context();
    self->backend = &ferry_readback_backend;
    self->info.copies_to_window = true;
    if (self->window.software)
        self->readback.poster = ferry_poster_open(ferry_window_native());
    return ferry_context_start(&self->logger);
}

// ---- Opening and closing ------------------------------------------------------------------------

static bool check_desc(const ferry_display_desc *desc) {
    if (desc->width < 1 || desc->height < 1 || desc->width > FERRY_DISPLAY_MAX_SIDE ||
        desc->height > FERRY_DISPLAY_MAX_SIDE)
        return DISPLAY_FAIL(FERRY_ERROR_ARGUMENT,
                            "a display cannot be %dx%d; each side is from 1 to %d", desc->width,
                            desc->height, FERRY_DISPLAY_MAX_SIDE);
    if ((unsigned)desc->kind > FERRY_DISPLAY_BROWSER || (unsigned)desc->draw > FERRY_DRAW_COMPUTE)
        return DISPLAY_FAIL(FERRY_ERROR_ARGUMENT, "`kind` or `draw` is none of its enum's values");
    return !desc->serve || desc->kind == FERRY_DISPLAY_BROWSER ||
           DISPLAY_FAIL(FERRY_ERROR_ARGUMENT,
                        "`serve` is for a browser; leave it NULL, or `kind` 0");
}

static ferry_display_desc with_defaults(const ferry_display_desc *given) {
    static const ferry_desc any = {.accept_cpu = true};
    ferry_display_desc desc = given ? *given : (ferry_display_desc){0};
    if (desc.width == 0 && desc.height == 0) {
        desc.width = 1280;
        desc.height = 720;
    }
    if (desc.serve && desc.kind == FERRY_DISPLAY_AUTO)
        desc.kind = FERRY_DISPLAY_BROWSER;
    desc.title = desc.title ? desc.title : "Ferry";
    desc.compute = desc.compute ? desc.compute : &any;
    return desc;
}

static bool start(ferry_display *self, const ferry_display_desc *desc,
                  ferry_display_opener *opener) {
    if (desc->kind != FERRY_DISPLAY_AUTO && desc->kind != FERRY_DISPLAY_WINDOW)
        return opener(self, desc);
    if (ferry_window_open(self, desc)) {
        self->backend = &ferry_window_backend;
        self->info.kind = FERRY_DISPLAY_WINDOW;
        return (!desc->lost || ferry_loss_watch(ferry_window_native(), desc->lost, desc->user)) &&
               ferry_context_start(&self->logger) && identify_window(self) &&
               choose_who_draws(self, desc);
    }
    if (desc->kind == FERRY_DISPLAY_WINDOW || ferry_display_status(false) != FERRY_ERROR_REFUSED)
        return false;
    FERRY_SET(self->why_no_window.text, "%s", ferry_display_last_error());
    self->info.why_no_window = self->why_no_window.text;
    return opener(self, desc);
}

static bool create(const ferry_display_desc *desc, ferry_display_opener *opener,
                   ferry_display **opened) {
    ferry_display *self = malloc(sizeof *self);
    if (!self)
        return DISPLAY_FAIL(FERRY_ERROR_MEMORY, "out of memory for a display");
    *self = (ferry_display){&ferry_headless_backend,
                            {.drawing_device = FERRY_NO_GPU},
                            {desc->log, desc->user},
                            .input = {.width = desc->width, desc->height, 1, self->events}};
    ferry_wakeup_create(&self->wakeup);
    if (!start(self, desc, opener)) {
        ferry_display_close(self);
        return false;
    }
    self->info.get_proc_address = self->backend->get_proc_address;
    *opened = self;
    return true;
}

ferry_status ferry_display_create(const ferry_display_desc *desc, ferry_display_opener *opener,
                                  ferry_display **opened) {
    if (!opened)
        return ferry_display_status(
            DISPLAY_FAIL(FERRY_ERROR_ARGUMENT, "ferry_display_open was given NULL"));
    *opened = NULL;
    const ferry_display_desc whole = with_defaults(desc);
    return ferry_display_status(check_desc(&whole) && create(&whole, opener, opened));
}

ferry_status ferry_display_open_local(const ferry_display_desc *desc, ferry_display **opened) {
    return ferry_display_create(desc, ferry_display_open_headless, opened);
}

void ferry_display_close(ferry_display *self) {
    if (!self)
        return;
    ferry_canvas_destroy(&self->canvas);
    self->backend->close(self);
    ferry_wakeup_destroy(&self->wakeup);
    free(self);
}
