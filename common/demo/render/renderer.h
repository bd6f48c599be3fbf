// A demo's drawing.
#pragma once

#include <ferry.h>

#include "demo/render/camera.h"
#include "demo/setup.h"

typedef struct demo_renderer {
    void *(*create)(const void *settings, demo_quality quality);
    // Draws into the camera's framebuffer, which is bound, and has colour and depth.
    bool (*draw)(void *renderer, const ferry_view *view, const demo_camera *camera);
    void (*destroy)(void *renderer);
    // Takes up new settings. The function is optional.
    bool (*tune)(void *renderer, const void *settings);
} demo_renderer;

// A renderer at work, with its images and programs.
typedef struct demo_drawing {
    const demo_renderer *renderer;
    void *self;
} demo_drawing;

// The GL memory that a drawing will take. It needs no GL context.
size_t demo_drawing_bytes(const demo_renderer *renderer, const demo_setup *setup);

demo_drawing *demo_drawing_create(const demo_renderer *renderer, const demo_setup *setup);
void demo_drawing_destroy(demo_drawing *drawing); // accepts NULL
bool demo_drawing_tune(demo_drawing *drawing, const demo_setup *setup);
bool demo_drawing_draw(demo_drawing *drawing, const ferry_view *view, const demo_camera *camera);
// Whether its passes are compute shaders, and not fragment shaders.
bool demo_drawing_uses_compute(const demo_drawing *drawing);
