#include "demo/state.h"

#include <math.h>
#include <string.h>

#include "demo/memory.h"
#include "demo/render/graph.h"
#include "demo/render/tint.h"

// ---- One frame: from the solver, through a channel, to the renderer -----------------------------

static demo_camera camera_of(const demo_state *self) {
    const ferry_extent size = self->settings.canvas;
    demo_camera camera = self->orbit.distance > 0
                             ? demo_orbit_camera(&self->orbit, size, self->covered)
                             : (demo_camera){0};
    camera.seconds = self->simulation->seconds;
    camera.is_hurried = self->is_hurried;
    return camera;
}

// One frame on its way.
typedef struct sending {
    demo_sender sender; // first, so that its callbacks can find the rest
    demo_state *state;
    double dt;
    int steps;
    float *copy;         // of the solver's state, or NULL
    demo_timing *timing; // or NULL
    double last_lap;
} sending;

static void lap(demo_sender *sender, demo_stage stage) {
    sending *self = (sending *)sender;
    demo_tracer_end_gl(self->state->tracer, stage);
    if (!self->timing)
        return;
    glFinish();
    const double now = ferry_now();
    self->timing->ms[stage] += 1e3 * (now - self->last_lap);
    self->last_lap = now;
}

static bool take_steps(const sending *self) {
    demo_simulation *simulation = self->state->simulation;
    if (!demo_simulation_step(simulation, self->dt, self->steps))
        return false;
    self->state->frames += self->steps;
    return !self->copy ||
           simulation->solver->read(simulation->self, &simulation->parts->frame, self->copy);
}

static bool step_into(demo_sender *sender, const ferry_frame *slot, const void *input) {
    demo_frame *frame = &((sending *)sender)->state->simulation->parts->frame;
    frame->data = slot->data;
    frame->bytes = frame->room = slot->bytes;
    frame->input = input;
    return take_steps((sending *)sender);
}

static bool send(sending *self) {
    demo_state *state = self->state;
    demo_simulation *simulation = state->simulation;
    const demo *owner = state->settings.demo;
    for (int i = 0; i < simulation->part_count; i++) {
        simulation->parts[i].frame.channel = state->channels[i];
        simulation->parts[i].frame.input = NULL;
    }
    if (!state->channels[0] || !owner->send)
        return demo_simulation_begin(simulation) && take_steps(self) &&
               demo_simulation_submit(simulation);
    self->sender = (demo_sender){state->channels, state->graph, camera_of(state), step_into, lap};
    self->sender.camera.seconds += self->dt;
    demo_tracer_start_gl(state->tracer);
    return owner->send(&self->sender) && display_gl_check("sending a frame");
}

bool demo_state_advance(demo_state *self, double dt, int steps) {
    return send(&(sending){.state = self, dt, steps});
}

bool demo_state_resubmit(demo_state *self, float *state) {
    const demo_simulation *simulation = self->simulation;
    // Once the window is lost, a step that takes its input from GL cannot be taken again.
    if (state && !self->channels[0] && simulation->parts->frame.input)
        return simulation->solver->read(simulation->self, &simulation->parts->frame, state);
    return send(&(sending){.state = self, .copy = state});
}

bool demo_state_skip(demo_state *self, double dt) {
    demo_simulation *simulation = self->simulation;
    if (!simulation->solver->skip)
        return demo_state_advance(self, dt, 1);
    simulation->solver->skip(simulation->self, dt);
    simulation->seconds += dt;
    self->frames++;
    return true;
}

// The parts' channels all lead to one GL object, so together their views make one.
static bool view_frame(const demo_state *self, bool newest, ferry_view *whole) {
    size_t bytes = 0;
    for (int i = 0; i < self->ferries.count; i++) {
        const ferry_view *view = NULL;
        if (!ferry_succeeded(
                (newest ? ferry_channel_drain : ferry_channel_view)(self->channels[i], &view)))
            return false;
        *whole = *view;
        whole->bytes = bytes += view->bytes;
    }
    return true;
}

bool demo_state_draw(demo_state *self, bool newest) {
    ferry_view view = {0};
    if (!view_frame(self, newest, &view))
        return false;
    const demo_simulation *simulation = self->simulation;
    const demo_tints tints = demo_tints_of(simulation->parts, simulation->part_count);
    demo_camera camera = camera_of(self);
    camera.tints = self->tinted && tints.count > 1 ? &tints : NULL;

    if (self->info->software_gl && !self->info->on_device)
        compute_cpu_rest(); // GL draws on the same cores
    const ferry_canvas *canvas = ferry_display_canvas(self->display);
    demo_tracer_note_view(self->tracer, view.frame,
                          !newest && ferry_channel_depth(self->channels[0]) > 1);
    demo_tracer_start_gl(self->tracer);
    const bool drawn = demo_graph_draw(self->graph, &view, &camera, canvas) &&
                       (!camera.tints || !self->tint_graph ||
                        demo_graph_draw(self->tint_graph, &view, &camera, canvas));
    demo_tracer_end_gl(self->tracer, DEMO_STAGE_DRAW);
    return drawn;
}

// A browser's pictures leave through a buffer that the drawing GPU maps and unmaps. GL would hang
// if a kernel faulted during that, so the step ends first, which by now it has as a rule.
static bool lend_gpu(const demo_state *self) {
    return !ferry_display_is(self->display, FERRY_DISPLAY_BROWSER) || !self->simulation ||
           ferry_display_get_info(self->display)->drawing_device < 0 ||
           demo_simulation_finish(self->simulation);
}

// That GPU need not be the one that computes.
static bool take_back_gpu(const demo_state *self) {
    return !ferry_display_is(self->display, FERRY_DISPLAY_BROWSER) || compute_select(self->info);
}

bool demo_state_present(demo_state *self, unsigned flags) {
    return lend_gpu(self) && ferry_display_succeeded(ferry_display_present(self->display, flags)) &&
           take_back_gpu(self);
}

// The copy's time is what passes until GL has the frame, less the time of the step itself.
bool demo_state_time_frame(demo_state *self, double dt, demo_timing *timing) {
    glFinish();
    *timing = (demo_timing){0};
    sending frame = {.state = self, dt, 1, .timing = timing, ferry_now()};
    if (!send(&frame) || !view_frame(self, true, &(ferry_view){0}))
        return false;
    lap(&frame.sender, DEMO_STAGE_COPY);
    if (!demo_state_draw(self, true) || !demo_simulation_finish(self->simulation))
        return false;
    lap(&frame.sender, DEMO_STAGE_DRAW);
    timing->ms[DEMO_STAGE_COMPUTE] = self->simulation->timer.last_ms;
    for (int i = 0; i < self->simulation->part_count; i++)
        timing->ms[DEMO_STAGE_COMPUTE] =
            fmax(timing->ms[DEMO_STAGE_COMPUTE], self->simulation->parts[i].timer.last_ms);
    timing->ms[DEMO_STAGE_COPY] =
        fmax(timing->ms[DEMO_STAGE_COPY] - timing->ms[DEMO_STAGE_COMPUTE], 0);
    return true;
}

bool demo_state_measure(demo_state *self) {
    demo_simulation *simulation = self->simulation;
    return !self->settings.layout.metric ||
           simulation->solver->measure(simulation->self, &simulation->metric);
}

// ---- Building and replacing ---------------------------------------------------------------------

bool demo_state_fit_canvas(demo_state *self) {
    const ferry_extent size = self->settings.canvas;
    if (!lend_gpu(self))
        return false;
    if (ferry_display_begin(self->display, size.width, size.height) != FERRY_OK)
        return display_complain_of_size();
    return take_back_gpu(self);
}

// Every part's ring has the same depth, so that their views are of the same frame.
static int ring_depth(const demo_state *self) {
    int depth = 1;
    for (int i = 0; i < self->ferries.count; i++)
        if (ferry_get_info(self->ferries.each[i])->overlap_depth > depth)
            depth = ferry_get_info(self->ferries.each[i])->overlap_depth;
    return self->settings.depth > 0 ? self->settings.depth : depth;
}

static bool make_channels(demo_state *self) {
    const ferry_channel_desc *layout = self->settings.layout.channels;
    ferry_channel_desc desc = layout[0];
    desc.depth = ring_depth(self);
    desc.partial = self->ferries.count > 1;
    for (int i = 0; i < self->ferries.count; i++) {
        if (!ferry_succeeded(
                ferry_channel_create(self->ferries.each[i], &desc, &self->channels[i])))
            return false;
        desc.object = ferry_channel_get_desc(self->channels[0])->object;
    }
    for (int i = 1; i < DEMO_MAX_CHANNELS && ferry_channel_bytes(&layout[i]) > 0; i++)
        if (!ferry_succeeded(
                ferry_channel_create(self->ferries.each[0], &layout[i], &self->channels[i])))
            return false;
    return true;
}

static demo_simulation *make_simulation(const demo_state *self, const demo_setup *setup) {
    const demo_layout *layout = &self->settings.layout;
    compute_device devices[DEMO_MAX_PARTS];
    for (int i = 0; i < self->ferries.count; i++)
        devices[i] = compute_device_of(ferry_get_info(self->ferries.each[i]));
    // Another ferry may have been opened or closed since this one last made its GPU current.
    if (!compute_select(self->info))
        return NULL;
    return demo_simulation_create_split(layout->solver, setup, devices, self->ferries.count,
                                        ferry_channel_bytes(layout->channels));
}

// What the panel may ask for at any frame is made now, so that the loop allocates nothing.
static bool prepare_for_panel(demo_state *self, const demo_setup *setup) {
    if (!ferry_display_is_watched(self->display) || self->options->frames >= 0)
        return true;
    self->tracer = demo_tracer_create(&self->ferries, self->channels, self->display);
    if (!self->tracer || self->ferries.count == 1 || !self->settings.layout.channels->format)
        return self->tracer != NULL;
    self->tint_graph = demo_graph_create(&demo_tint_renderer, setup);
    return self->tint_graph != NULL;
}

bool demo_state_build(demo_state *self) {
    demo_setup setup = demo_settings_setup(&self->settings);
    self->info = ferry_get_info(self->ferries.each[0]);
    setup.software_gl = self->info->software_gl;
    if (!self->simulation && !demo_memory_check_host(self->options, &self->settings, self->display,
                                                     self->info, self->ferries.count))
        return false;
    if (self->display) {
        if (!demo_state_fit_canvas(self) || !make_channels(self))
            return false;
        if (!self->graph)
            self->graph = demo_graph_create(self->settings.demo->renderer, &setup);
        if (!self->graph || !prepare_for_panel(self, &setup) ||
            !display_gl_check("preparing to draw"))
            return false;
    }
    if (!self->simulation)
        self->simulation = make_simulation(self, &setup);
    if (!self->simulation)
        return false;

    // The present state goes through every slot, so the solver has met each address before the
    // loop starts, and a ring has something to show while the first step is on its way.
    for (int i = self->display ? ferry_channel_depth(self->channels[0]) : 1; i > 0; i--)
        if (!demo_state_resubmit(self, NULL))
            return false;
    return true;
}

void demo_state_destroy(demo_state *self, unsigned keep) {
    demo_tracer_destroy(self->tracer);
    demo_graph_destroy(self->tint_graph);
    // The first channel owns the object that the other parts' channels lead to.
    for (int i = DEMO_MAX_PARTS - 1; i >= 0; i--)
        ferry_channel_destroy(self->channels[i]);
    if (!(keep & DEMO_KEEP_SIMULATION) && self->simulation)
        compute_select(self->info); // a new state may have made another GPU current
    if (!(keep & DEMO_KEEP_SIMULATION))
        demo_simulation_destroy(self->simulation);
    if (!(keep & DEMO_KEEP_DRAWING))
        demo_graph_destroy(self->graph);
    if (!(keep & DEMO_KEEP_FERRY))
        demo_ferries_close(&self->ferries);
}

// Brings the parts that are kept into line with a state's Ferry or, if that is kept, its settings.
static bool adopt(const demo_state *self, unsigned keep) {
    const bool tune = keep & DEMO_KEEP_FERRY;
    const demo_setup setup = demo_settings_setup(&self->settings);
    if (keep & DEMO_KEEP_SIMULATION) {
        if (!demo_simulation_finish(self->simulation))
            return false;
        for (int i = 0; i < self->ferries.count; i++)
            self->simulation->parts[i].device.stream =
                ferry_get_info(self->ferries.each[i])->stream;
        if (tune && !demo_simulation_tune(self->simulation, &setup))
            return false;
    }
    return !tune || !(keep & DEMO_KEEP_DRAWING) || demo_graph_tune(self->graph, &setup);
}

bool demo_state_replace(demo_state *self, const demo_settings *settings, const demo_ferries *other,
                        unsigned keep) {
    keep |= other ? 0 : DEMO_KEEP_FERRY;
    demo_state next = {
        .options = self->options,
        .display = self->display,
        .settings = *settings,
        .ferries = other ? *other : self->ferries,
        .info = other ? ferry_get_info(other->each[0]) : self->info,
        .simulation = keep & DEMO_KEEP_SIMULATION ? self->simulation : NULL,
        .graph = keep & DEMO_KEEP_DRAWING ? self->graph : NULL,
        .orbit = self->orbit,
        .tinted = self->tinted,
        .frames = self->frames,
    };
    // The camera keeps its angle and distance, and follows what it looks at.
    memcpy(next.orbit.target, settings->layout.orbit.target, sizeof next.orbit.target);
    const bool freezes = !(keep & DEMO_KEEP_SIMULATION) && settings->layout.cost == DEMO_HEAVY &&
                         !next.info->on_device;
    if (freezes)
        ferry_say(
            "at this size a step on the CPU would freeze the window; choose a smaller --size");

    if (freezes || !demo_simulation_finish(self->simulation) || !adopt(&next, keep) ||
        !demo_state_build(&next)) {
        adopt(self, keep);
        demo_state_destroy(&next, keep);
        compute_select(self->info);
        return false;
    }
    demo_state_destroy(self, keep);
    *self = next;
    // The report's times are for the state that it describes.
    self->simulation->timer.step_ms = (ferry_samples){0};
    for (int i = 0; i < self->ferries.count; i++)
        self->simulation->parts[i].timer.step_ms = (ferry_samples){0};
    return compute_select(self->info);
}
