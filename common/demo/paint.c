// Calling the painter: on the canvas, and on a step's input.
#include <math.h>

#include "demo/run.h"

demo_extent demo_run_drawn_size(const demo_run *run, demo_extent picture) {
    const double most = run->demo->most_pixels[run->quality];
    const double scale = most > 0 ? fmin(sqrt(most / picture.width / picture.height), 1) : 1;
    return (demo_extent){(int)fmax(round(scale * picture.width), 1),
                         (int)fmax(round(scale * picture.height), 1)};
}

static demo_camera camera_of(const demo_run *run) {
    // A flat demo has no orbit.
    demo_camera camera = run->solver->touch ? (demo_camera){.picture = run->canvas.size}
                                            : demo_orbit_camera(&run->orbit, run->canvas.size);
    camera.framebuffer = run->canvas.framebuffer;
    camera.drawn = demo_run_drawn_size(run, run->canvas.size);
    camera.seconds = run->seconds;
    camera.hurried = run->hurried;
    return camera;
}

bool demo_run_paint(demo_run *run, bool newest) {
    const ferry_view *view = NULL;
    if (!demo_ferry_succeeded(
            (newest ? ferry_channel_drain : ferry_channel_view)(run->channel, &view)))
        return false;
    const demo_camera camera = camera_of(run);
    demo_canvas_bind(&run->canvas);
    return run->demo->painter->draw(run->painter, view, &camera) && demo_gl_check("drawing");
}

bool demo_run_paint_input(demo_run *run, double dt) {
    if (!run->input)
        return true;
    demo_camera camera = camera_of(run);
    camera.seconds += dt;
    const ferry_frame *frame = NULL;
    return demo_ferry_succeeded(ferry_channel_begin(run->input, &frame)) &&
           run->demo->painter->draw_input(run->painter, frame->texture, &camera) &&
           demo_gl_check("drawing the step's input");
}

bool demo_run_screenshot(demo_run *run, const char *path) {
    demo_picture picture;
    run->hurried = false;
    return demo_run_paint(run, true) && demo_canvas_read(&run->canvas, &picture) &&
           (path ? demo_save_png(path, picture) : demo_save_new_png(run->demo->name, picture));
}
