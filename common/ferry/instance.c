#include "ferry/instance.h"

#include "ferry/error.h"
#include "ferry/gpu.h"

void ferry_log(const ferry *self, ferry_message_id id, const char *text) {
    if (self->desc.log)
        self->desc.log(self->desc.user, id, text);
}

bool ferry_may_free(const ferry *self, const char *call) {
    if (self->ends.gl.abandoned || ferry_gl_check_context(&self->ends.gl, call) == FERRY_OK)
        return true;
    ferry_log(self, FERRY_MESSAGE_WRONG_CONTEXT, ferry_last_error());
    return false;
}

ferry_status ferry_enter(const ferry *self) {
    const ferry_gl *gl = &self->ends.gl;
    const GLenum error = gl->GetError && !gl->abandoned ? ferry_gl_take_error(gl) : GL_NO_ERROR;
    if (error != GL_NO_ERROR) {
        char text[FERRY_NAME_SIZE];
        FERRY_SET(text, "GL error 0x%04x was pending before a call to Ferry", error);
        ferry_log(self, FERRY_MESSAGE_STALE_GL_ERROR, text);
    }
    return FERRY_ON_GPU(&self->ends) ? ferry_gpu_make_current(&self->ends) : FERRY_OK;
}

// ---- The plan, as the program sees it -----------------------------------------------------------

static void list_what_was_weighed(ferry *self) {
    for (int i = 0; i < self->machine.gpu_count; i++) {
        const ferry_gpu *gpu = &self->machine.gpus[i];
        self->gpus[i] = (ferry_gpu_info){gpu->name, gpu->uuid, gpu->pci, self->plan.gpus[i]};
    }
    for (ferry_route route = 0; route < FERRY_ROUTE_COUNT; route++) {
        const ferry_choice choice = self->plan.routes[route];
        const char *name = ferry_route_get(route)->name;
        ferry_words *words = &self->route_words[route];
        *words = ferry_explain_choice(&self->machine, &self->request, choice);
        self->routes[route] =
            choice.refusal ? (ferry_route_info){name, choice.cause.reason, words->why, words->fix}
                           : (ferry_route_info){name};
    }
}

void ferry_replan(ferry *self) {
    ferry_plan_make(&self->machine, &self->request, &self->plan);
    const ferry_choice choice = self->plan.choice;
    const ferry_route_row *route = ferry_route_get(choice.route);
    const ferry_renderer *display = &self->machine.display;
    const ferry_gpu *gpu = choice.gpu == FERRY_NO_GPU ? NULL : &self->machine.gpus[choice.gpu];
    self->why = ferry_explain(&self->machine, &self->request, choice);
    list_what_was_weighed(self);
    self->info = (ferry_info){
        .route = route->name,
        .route_index = choice.route,
        .overlap_depth = route->overlap_depth,
        .reason = choice.cause.reason,
        .why = self->why.text,
        .reasons = self->reasons,
        .compute = gpu ? gpu->name : "CPU",
        .compute_uuid = gpu ? gpu->uuid : NULL,
        .device = choice.gpu,
        .on_device = gpu != NULL,
        .stream = self->ends.compute,
        .display = display->present ? display->name : NULL,
        .display_vendor = display->present ? display->vendor : NULL,
        .display_uuid = display->uuid[0] ? display->uuid : NULL,
        .display_device = display->gpu,
        .software_gl = ferry_renderer_is_software(display->name),
        .gpus = self->gpus,
        .gpu_count = self->machine.gpu_count,
        .routes = self->routes,
        .route_count = FERRY_ROUTE_COUNT,
    };
}

// ---- Falling back from one transport to the next ------------------------------------------------

// The first of a chain that the request allows and this GL can take, or NULL.
static const ferry_transport *first_allowed(const ferry *self, const ferry_transport *transport) {
    const ferry_staging asked = self->request.staging;
    while (transport && ((asked && transport->staging && transport->staging != asked) ||
                         (transport->needs_buffer_storage && !self->ends.gl.BufferStorage)))
        transport = transport->next;
    return transport;
}

static const ferry_transport *chain_of(ferry_route route) {
#if FERRY_WITH_CUDA
#define CHAIN(id, name, ...) &ferry_transport_##name,
    static const ferry_transport *const chains[] = {FERRY_ROUTES(CHAIN)};
#else
    static const ferry_transport *const chains[FERRY_ROUTE_COUNT] = {[FERRY_ROUTE_CPU] =
                                                                         &ferry_transport_cpu};
#endif
    return route == FERRY_ROUTE_NONE ? NULL : chains[route];
}

static void adopt(ferry *self, const ferry_transport *transport) {
    self->transport = transport;
    self->info.staging = transport->staging ? ferry_staging_name(transport->staging) : NULL;
}

static void record_fall_back(ferry *self, ferry_route route, const char *failure) {
    char text[2 * FERRY_MESSAGE_SIZE];
    const ferry_choice failed = self->plan.choice;
    if (route == failed.route) {
        FERRY_SET(text, "CUDA cannot copy into GL's own memory (%s), so frames are uploaded",
                  failure);
    } else {
        FERRY_SET(text, "the %s route failed (%s), so frames take the %s route", self->info.route,
                  failure, ferry_route_get(route)->name);
        for (ferry_route r = failed.route; r != route; r = ferry_route_get(r)->fall_back)
            self->machine.gpus[failed.gpu].failed_routes |= 1U << (unsigned)r;
        ferry_replan(self);
    }
    FERRY_APPEND(self->reasons, "Fell back: %s.\n", text);
    ferry_log(self, FERRY_MESSAGE_ROUTE_FELL_BACK, text);
}

// Nothing is recorded until another transport works: a frame that is too large for all of them
// says nothing against the route.
ferry_status ferry_build_ring(ferry *self, ferry_shape shape, ferry_ring *ring) {
    const ferry_transport *transport = self->transport;
    ferry_route route = self->plan.choice.route;
    ferry_status status = ferry_ring_create(ring, transport, &self->ends, shape);
    if (status == FERRY_OK)
        return FERRY_OK;

    char first_failure[FERRY_MESSAGE_SIZE];
    FERRY_SET(first_failure, "%s", ferry_last_error());
    while (status != FERRY_OK) {
        const char *name = ferry_route_get(route)->name;
        transport = first_allowed(self, transport->next);
        if (!transport && self->request.route == FERRY_ROUTE_AUTO) {
            route = ferry_route_get(route)->fall_back;
            transport = first_allowed(self, chain_of(route));
        }
        if (!transport || status == FERRY_ERROR_DEVICE_LOST)
            return FERRY_RAISE(status, "the %s route cannot carry frames of %zu bytes %s %s: %s",
                               name, shape.bytes, shape.backward ? "from" : "to",
                               self->info.display, ferry_last_error());
        status = ferry_ring_create(ring, transport, &self->ends, shape);
    }
    record_fall_back(self, route, first_failure);
    adopt(self, transport);
    return FERRY_OK;
}

ferry_status ferry_prove_route(ferry *self) {
    const ferry_transport *best = chain_of(self->plan.choice.route);
    const ferry_transport *transport = first_allowed(self, best);
    if (!transport)
        return FERRY_RAISE(
            FERRY_ERROR_REFUSED,
            "the staging \"%s\" needs GL 4.4 or GL_ARB_buffer_storage; leave it on auto",
            ferry_staging_name(self->request.staging));
    adopt(self, transport);
    const char *remark = NULL;
    if (transport != best)
        remark = self->request.staging
                     ? "Frames are uploaded, as was asked"
                     : "This GL cannot keep a buffer mapped, so frames are uploaded";
    if (transport->open)
        FERRY_TRY(transport->open(&self->ends, &remark));
    if (remark)
        FERRY_APPEND(self->reasons, "%s.\n", remark);

    ferry_ring probe;
    FERRY_TRY(ferry_build_ring(self, (ferry_shape){.bytes = 64 << 10, .depth = 1}, &probe));
    ferry_ring_destroy(&probe);
    FERRY_APPEND(self->reasons, "A test pattern crossed the %s route and read back intact.\n",
                 self->info.route);
    return FERRY_OK;
}
