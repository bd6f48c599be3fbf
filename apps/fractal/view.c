#include "fractal.h"

#include "compute/element.h"

static const double patience = 6, deepest_dive = 13, widest = -0.5;

fractal_view fractal_view_from(const fractal_settings *settings, uint32_t seed) {
    const long double complex middle =
        fractal_point_at((long double)settings->x, (long double)settings->y);
    // Someone who starts zoomed in wants to go on into that place.
    return (fractal_view){
        .middle = middle,
        .zoom = settings->zoom,
        .dives = seed,
        .has_target = settings->zoom > 0,
        .target = middle,
        .idle_seconds = patience,
    };
}

long double fractal_view_side(const fractal_view *view) {
    return 4.6L * powl(10, (long double)-view->zoom);
}

// `fixed` stays where it is in the picture.
static void zoom_about(fractal_view *view, long double complex fixed, double zoom) {
    view->middle = fixed + (view->middle - fixed) * powl(10, (long double)(view->zoom - zoom));
    view->zoom = zoom;
}

static long double complex from_middle(const fractal_view *view, ferry_point at) {
    return fractal_view_side(view) * fractal_point_at((long double)at.x, (long double)at.y);
}

void fractal_view_steer(fractal_view *view, demo_pointer pointer) {
    if (pointer.down && view->last_pointer.down)
        view->middle += from_middle(view, view->last_pointer.at) - from_middle(view, pointer.at);
    view->last_pointer = pointer;
    if (pointer.scroll != 0)
        zoom_about(view, view->middle + from_middle(view, pointer.at),
                   fmin(fmax(view->zoom + 0.15 * (double)pointer.scroll, widest), FRACTAL_DEEPEST));
    if (pointer.down || pointer.scroll != 0) {
        view->idle_seconds = 0;
        view->rising = true;
    }
}

// ---- The tour -----------------------------------------------------------------------------------

// Each was found by zooming in on the boundary, always where pixels take a few hundred iterations.
static const long double mandelbrot_sights[][2] = {
    {-0.77489841288964769522L, 0.12430141840527756807L},
    {-0.56244840537915413318L, 0.64258176044169130413L},
    {0.28594637540894429149L, 0.01157452410563300514L},
    {-0.74501312771405754149L, 0.11310598494838763971L},
    {-1.76962196357510779393L, 0.00313714387392945796L},
    {0.36162104388408024345L, 0.64180926349421887022L},
};

// A Julia set repels orbits, so it attracts those that are run backwards, by either square root.
static long double complex next_sight(const fractal_settings *settings, uint32_t dive) {
    const long double *sight =
        mandelbrot_sights[dive % (sizeof mandelbrot_sights / sizeof *mandelbrot_sights)];
    if (settings->set == FRACTAL_MANDELBROT)
        return fractal_point_at(sight[0], sight[1]);
    const long double complex c =
        fractal_point_at((long double)settings->julia_x, (long double)settings->julia_y);
    long double complex z = 2;
    for (uint32_t i = 0; i < 300; i++)
        z = (compute_random_bits(dive, i) & 1U ? 1 : -1) * csqrtl(z - c);
    return z;
}

static void dive(fractal_view *view, const fractal_settings *settings, double depth) {
    if (!view->has_target)
        view->target = next_sight(settings, view->dives++);
    view->has_target = true;
    // The target glides to the middle as the picture closes in.
    view->middle =
        view->target + (view->middle - view->target) * powl(10, (long double)(-0.8 * depth));
    const double bottom = fmax(view->zoom, deepest_dive);
    zoom_about(view, view->target, fmin(view->zoom + depth, bottom));
    view->rising = view->zoom == bottom;
}

// The middle comes home as the picture widens, so it hardly moves until home is nearly in sight.
static void rise(fractal_view *view, const fractal_settings *settings, double height) {
    const long double complex home = settings->set == FRACTAL_MANDELBROT ? -0.6L : 0;
    const double zoom = fmax(view->zoom - height, fmin(view->zoom, 0));
    const long double before = powl(10, (long double)-view->zoom),
                      after = powl(10, (long double)-zoom);
    if (before < 1)
        view->middle += (home - view->middle) * (after - before) / (1 - before);
    view->zoom = zoom;
    view->rising = zoom > 0;
    view->has_target = false;
}

void fractal_view_tour(fractal_view *view, const fractal_settings *settings, double dt) {
    view->idle_seconds += dt;
    if (view->idle_seconds < patience || settings->speed * dt == 0)
        return;
    if (view->rising)
        rise(view, settings, 5 * settings->speed * dt);
    else
        dive(view, settings, settings->speed * dt);
}
