#include "projector.h"

#include <stdlib.h>

#include "compute/each.h"
#include "compute/processor.h"
#if FERRY_WITH_CUDA
#include "compute/graphs.h"
#endif

DEMO_EACH(fluid_project_waves, fluid_waves)

struct fluid_projector {
    fluid_vector *from;
    fluid_waves waves;
    const demo_fft *fft;
    void *forward;
    void *inverse;
#if FERRY_WITH_CUDA
    demo_graphs graphs;
#endif
};

static bool run(void *projector, void *to, ferry_stream stream) {
    const fluid_projector *self = projector;
    const int size = self->waves.size;
    return self->fft->run(self->forward, self->from, to, stream) &&
           each_fluid_project_waves(&self->waves, size, size / 2 + 1, stream) &&
           self->fft->run(self->inverse, to, to, stream);
}

// On a GPU this is five short kernels, so they are launched as one graph.
bool fluid_project(fluid_projector *projector, ferry_stream stream) {
#if FERRY_WITH_CUDA
    projector->graphs.queue_step = run;
    projector->graphs.solver = projector;
    if (stream)
        return demo_graphs_launch(&projector->graphs, projector->waves.values, stream);
#endif
    return run(projector, projector->waves.values, stream);
}

fluid_projector *fluid_projector_create(fluid_vector *from, fluid_waves waves,
                                        ferry_stream stream) {
    fluid_projector *self = demo_processor_cpu.allocate(sizeof *self);
    if (!self)
        return NULL;
    const demo_fft *fft = demo_fft_of(stream);
    demo_fft_shape shape = {DEMO_FFT_COMPLEX_FORWARD, waves.size, waves.size, 1, waves.size};
    *self = (fluid_projector){from, waves, fft, fft->create(shape)};
    shape.kind = DEMO_FFT_COMPLEX_INVERSE;
    self->inverse = self->forward ? fft->create(shape) : NULL;
    if (self->inverse)
        return self;
    fluid_projector_destroy(self);
    return NULL;
}

void fluid_projector_destroy(fluid_projector *projector) {
    if (!projector)
        return;
#if FERRY_WITH_CUDA
    demo_graphs_destroy(&projector->graphs);
#endif
    projector->fft->destroy(projector->forward);
    projector->fft->destroy(projector->inverse);
    free(projector);
}
