// Opening Ferry: gather the facts, make a plan, and try its choices until one works.
#include <stdlib.h>

#include "ferry/error.h"
#include "ferry/gpu.h"
#include "ferry/instance.h"

enum {
    PROBE_BYTES = 64 * 1024
};

int ferry_version_number(void) {
    return FERRY_VERSION_NUMBER;
}

static void tell(const ferry *self, ferry_message_id id, const char *text) {
    if (self->desc.log)
        self->desc.log(self->desc.user, id, text);
}

static void set_aside_gl_errors(const ferry *self) {
    const GLenum error = ferry_gl_take_error(&self->link.gl);
    if (error == GL_NO_ERROR)
        return;
    char text[FERRY_NAME_SIZE];
    FERRY_SET(text, "GL error 0x%04x was pending before a call to Ferry", error);
    tell(self, FERRY_MESSAGE_STALE_GL_ERROR, text);
}

bool ferry_may_free(const ferry *self, const char *call) {
    if (self->link.gl.abandoned || ferry_gl_check_context(&self->link.gl, call) == FERRY_OK)
        return true;
    tell(self, FERRY_MESSAGE_WRONG_CONTEXT, ferry_last_error());
    return false;
}

ferry_status ferry_enter(const ferry *self) {
    if (self->desc.get_proc_address && !self->link.gl.abandoned)
        set_aside_gl_errors(self);
    return self->info.on_device ? ferry_cuda.make_current(self->info.device) : FERRY_OK;
}

// ---- Falling back from one transport to the next ------------------------------------------------

static const ferry_transport *first_transport(const ferry *self, ferry_route route) {
    if (route == FERRY_ROUTE_CPU)
        return &ferry_transport_cpu;
    if (route == FERRY_ROUTE_DIRECT)
        return ferry_cuda.direct;
    if (route == FERRY_ROUTE_IMPORTED)
        return ferry_cuda.imported;
    if (route == FERRY_ROUTE_PEER)
        return ferry_cuda.peer;
    const bool can_map = self->link.gl.BufferStorage && !self->request.force_upload;
    return can_map ? ferry_cuda.staged_mapped : ferry_cuda.staged_upload;
}

static const ferry_transport *next_transport(const ferry *self, const ferry_transport *failed) {
    if (failed == ferry_cuda.direct && self->request.route == FERRY_ROUTE_AUTO)
        return first_transport(self, FERRY_ROUTE_STAGED);
    return failed == ferry_cuda.staged_mapped ? ferry_cuda.staged_upload : NULL;
}

// Three slots let one frame be computed, one be copied and one be drawn.
static int overlap_depth(ferry_route route) {
    return route == FERRY_ROUTE_DIRECT || route >= FERRY_ROUTE_CPU ? 1 : 3;
}

static void adopt_transport(ferry *self, const ferry_transport *transport) {
    self->transport = transport;
    self->info.route = ferry_route_name(transport->route);
    self->info.staging = transport->staging;
    self->info.overlap_depth = overlap_depth(transport->route);
}

static void record_fall_back(ferry *self, const ferry_transport *working, const char *failure) {
    char text[FERRY_MESSAGE_SIZE];
    if (self->transport->route == working->route) {
        FERRY_SET(text, "CUDA cannot copy into GL's own memory (%s), so frames are uploaded",
                  failure);
    } else {
        FERRY_SET(text, "the %s route failed (%s), so frames take the %s route", self->info.route,
                  failure, ferry_route_name(working->route));
        FERRY_SET(self->plan.why, "the %s route failed", self->info.route);
    }
    FERRY_APPEND(self->plan.reasons, "Fell back: %s.\n", text);
    adopt_transport(self, working);
    tell(self, FERRY_MESSAGE_ROUTE_FELL_BACK, text);
}

ferry_status ferry_build_ring(ferry *self, ferry_shape shape, ferry_ring *ring) {
    const ferry_transport *transport = self->transport;
    ferry_status status = ferry_ring_create(ring, transport, &self->link, shape);
    if (status == FERRY_OK)
        return FERRY_OK;

    char first_failure[FERRY_MESSAGE_SIZE];
    FERRY_SET(first_failure, "%s", ferry_last_error());
    while (status != FERRY_ERROR_DEVICE_LOST && next_transport(self, transport)) {
        transport = next_transport(self, transport);
        status = ferry_ring_create(ring, transport, &self->link, shape);
        if (status == FERRY_OK) {
            record_fall_back(self, transport, first_failure);
            return FERRY_OK;
        }
    }
    return FERRY_FAIL(status, "the %s route cannot carry frames of %zu bytes %s %s: %s",
                      ferry_route_name(transport->route), shape.bytes,
                      shape.backward ? "from" : "to", self->info.display, ferry_last_error());
}

// ---- Falling back from one GPU to the next ------------------------------------------------------

static void describe_choice(ferry *self, ferry_choice choice) {
    const ferry_display *display = &self->machine.display;
    const ferry_gpu *gpu = choice.gpu == FERRY_NO_GPU ? NULL : &self->machine.gpus[choice.gpu];
    self->info = (ferry_info){
        .route = ferry_route_name(choice.route),
        .compute = gpu ? gpu->name : "CPU",
        .display = display->present ? display->renderer : NULL,
        .compute_uuid = gpu ? gpu->uuid : NULL,
        .why = self->plan.why,
        .reasons = self->plan.reasons,
        .device = choice.gpu,
        .on_device = gpu != NULL,
        .software_gl = ferry_display_is_software(display),
        .display_uuid = display->uuid[0] ? display->uuid : NULL,
        .overlap_depth = overlap_depth(choice.route),
    };
}

static ferry_status open_gpu(ferry *self) {
    self->link.device = self->info.device;
    self->link.display_device = self->machine.display.gpu;
    FERRY_TRY(ferry_cuda.open(&self->link, self->desc.min_free_bytes));
    self->info.stream = self->link.compute;
    return FERRY_OK;
}

static ferry_status prove_route(ferry *self, ferry_route route) {
    adopt_transport(self, first_transport(self, route));
    if (self->transport->open) {
        const char *remark = NULL;
        FERRY_TRY(self->transport->open(&self->link, &remark));
        FERRY_APPEND(self->plan.reasons, "%s.\n", remark);
    }
    ferry_ring probe;
    FERRY_TRY(ferry_build_ring(self, (ferry_shape){PROBE_BYTES, 1}, &probe));
    ferry_ring_destroy(&probe);

    if (self->transport->staging && !self->link.gl.BufferStorage)
        FERRY_APPEND(self->plan.reasons, "This GL cannot keep a buffer mapped, so frames are "
                                         "uploaded.\n");
    else if (self->transport->staging && self->request.force_upload)
        FERRY_APPEND(self->plan.reasons, "FERRY_STAGING asks for frames to be uploaded.\n");
    FERRY_APPEND(self->plan.reasons, "A test pattern crossed the %s route and read back intact.\n",
                 self->info.route);
    return FERRY_OK;
}

static ferry_status try_choice(ferry *self, ferry_choice choice) {
    describe_choice(self, choice);
    if (self->desc.dry_run)
        return FERRY_OK;
    if (self->info.on_device)
        FERRY_TRY(open_gpu(self));
    return self->machine.display.present ? prove_route(self, choice.route) : FERRY_OK;
}

static void pass_over(ferry *self, const char *reason) {
    FERRY_APPEND(self->plan.reasons, "Passed over: %s.\n", reason);
    FERRY_SET(self->plan.why, "%s", reason);
    tell(self, FERRY_MESSAGE_GPU_PASSED_OVER, reason);
}

// If the program can use no GPU, only the CPU is left of the plan, and no GPU is opened in vain.
static ferry_status heed_obstacle(ferry *self) {
    ferry_plan *plan = &self->plan;
    if (plan->choices[0].gpu == FERRY_NO_GPU || !self->desc.gpu_obstacle)
        return FERRY_OK;
    const char *obstacle = self->desc.gpu_obstacle(self->desc.user);
    if (!obstacle)
        return FERRY_OK;
    plan->choices[0] = plan->choices[plan->choice_count - 1];
    plan->choice_count = 1;
    if (plan->choices[0].gpu != FERRY_NO_GPU)
        return FERRY_FAIL(FERRY_ERROR_REFUSED, "no GPU can be used: %s", obstacle);
    pass_over(self, obstacle);
    return FERRY_OK;
}

static ferry_status follow_plan(ferry *self) {
    const ferry_plan *plan = &self->plan;
    if (plan->choice_count == 0)
        return FERRY_FAIL(FERRY_ERROR_REFUSED, "%s", plan->why);
    FERRY_TRY(heed_obstacle(self));
    for (int i = 0;; i++) {
        const ferry_status status = try_choice(self, plan->choices[i]);
        if (status == FERRY_OK || !self->info.on_device)
            return status;
        ferry_cuda.close(&self->link);
        ferry_error_set("CUDA device %d, %s, cannot be used: %s", self->info.device,
                        self->info.compute, ferry_last_error());
        if (i + 1 == plan->choice_count)
            return status;
        pass_over(self, ferry_last_error());
    }
}

static ferry_status open_instance(ferry *self, const ferry_desc *desc, size_t desc_size) {
    FERRY_TRY(ferry_copy_desc(&self->desc, sizeof self->desc, desc, desc_size));
    FERRY_TRY(ferry_request_read(&self->desc, &self->request));
    const bool has_gl = self->desc.get_proc_address != NULL;
    if (has_gl) {
        FERRY_TRY(ferry_gl_load(&self->link.gl, self->desc.get_proc_address));
        set_aside_gl_errors(self);
    }
    if (has_gl && !self->desc.dry_run)
        FERRY_TRY(ferry_gl_mark_context(&self->link.gl));
    ferry_machine_gather(&self->machine, has_gl ? &self->link.gl : NULL);
    // Asking for the CPU is also the way round a driver that hangs or crashes, so leave it alone.
    if (self->request.route != FERRY_ROUTE_CPU)
        ferry_cuda.gather(&self->machine);
    ferry_plan_make(&self->machine, &self->request, &self->plan);
    return follow_plan(self);
}

static void release(ferry *self) {
    if (self->link.gl.marker)
        self->link.gl.DeleteVertexArrays(1, &self->link.gl.marker);
    free(self);
}

ferry_status ferry_open_sized(const ferry_desc *desc, size_t desc_size, ferry **opened) {
    if (!opened)
        return FERRY_FAIL(FERRY_ERROR_ARGUMENT, "ferry_open has nowhere to put its result");
    *opened = NULL;
    ferry *self = calloc(1, sizeof *self);
    if (!self)
        return FERRY_FAIL(FERRY_ERROR_MEMORY, "out of memory while opening Ferry");
    const ferry_status status = open_instance(self, desc, desc_size);
    if (status == FERRY_OK)
        *opened = self;
    else
        release(self);
    return status;
}

void ferry_close(ferry *self) {
    if (!self)
        return;
    if (!ferry_may_free(self, __func__))
        ferry_gl_abandon(&self->link.gl);
    while (self->channels)
        ferry_channel_destroy(self->channels);
    if (self->info.stream)
        ferry_cuda.close(&self->link);
    release(self);
}

const ferry_info *ferry_get_info(const ferry *self) {
    return self ? &self->info : NULL;
}
