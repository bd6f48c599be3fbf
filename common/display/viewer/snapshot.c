#include "display/viewer/snapshot.h"

#include <stdlib.h>

#include "display/error.h"
#include "display/viewer/colour_maps.h"
#include "display/viewer/image.h"
#include "display/viewer/kernels.h"

// ---- On the host: the kernels' twins ------------------------------------------------------------

static bool allocate(ferry_snapshot *self, size_t bytes) {
    self->memory = malloc(bytes);
    return self->memory ||
           DISPLAY_FAIL(FERRY_ERROR_MEMORY, "out of memory for a copy of the picture");
}

static void free_memory(ferry_snapshot *self) {
    free(self->memory);
}

static bool pack(ferry_snapshot *self, const ferry_packing *job, ferry_stream stream) {
    (void)self, (void)stream;
    const bool has_tight_rows = ferry_has_tight_rows(job);
    const size_t row_bytes = (size_t)job->row_length * (size_t)job->element_bytes;
    const ferry_packing own = *job; // which the stores cannot change, so it stays in registers
    for (int row = 0; row < own.height; row++) {
        if (has_tight_rows)
            memcpy(own.to + (size_t)row * row_bytes, own.from + row * own.strides[0], row_bytes);
        else
            for (int index = 0; index < own.row_length; index++)
                ferry_pack(&own, row, index);
    }
    return true;
}

static bool has_arrived(const ferry_snapshot *self, bool *arrived) {
    (void)self;
    *arrived = true;
    return true;
}

static bool find_range(const ferry_snapshot *self, ferry_range *range) {
    *range = ferry_range_of(&self->values, 0, 1);
    return true;
}

static bool colour(const ferry_snapshot *self, const ferry_colouring *job) {
    (void)self;
    const ferry_colouring own = *job;
    for (int pixel = 0; pixel < own.values.pixels; pixel++)
        own.rgba[pixel] = ferry_colour_at(&own, pixel);
    return true;
}

static bool read_bytes(const ferry_snapshot *self, void *to, const void *from, size_t bytes) {
    (void)self;
    memcpy(to, from, bytes);
    return true;
}

static bool finish(const ferry_snapshot *self) {
    (void)self;
    return true;
}

static const ferry_snapshot_backend on_host = {allocate,   free_memory, pack,       has_arrived,
                                               find_range, colour,      read_bytes, finish};

// ---- Anywhere -----------------------------------------------------------------------------------

static size_t aligned(size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

static bool make_room(ferry_snapshot *self, int device, size_t bytes) {
    if (self->backend && self->device == device && self->capacity >= bytes)
        return true;
    ferry_snapshot_free(self);
    *self = (ferry_snapshot){FERRY_WITH_CUDA && device >= 0 ? &ferry_snapshot_on_gpu : &on_host,
                             device, .capacity = bytes};
    if (self->backend->allocate(self, bytes))
        return true;
    ferry_snapshot_free(self);
    return false;
}

static bool fill(ferry_snapshot *self, const ferry_image *image, int device) {
    const int pixels = image->width * image->height;
    const size_t pixel_bytes =
        (size_t)image->channels * (size_t)ferry_element_get(image->element)->bytes;
    const size_t rgba_at = aligned((size_t)pixels * pixel_bytes);
    const size_t parts_at = rgba_at + aligned((size_t)pixels * sizeof *self->rgba);
    if (!make_room(self, device, parts_at + FERRY_RANGE_PARTS * sizeof(ferry_range)))
        return false;
    self->values = (ferry_values){self->memory, image->element, image->channels, pixels};
    self->rgba = (void *)(self->memory + rgba_at);
    self->range_parts = (void *)(self->memory + parts_at);
    self->colour_map = ferry_colour_map_named(image->colour_map);
    self->image = *image;
    self->image.data = self->image.colour_map = NULL;
    self->image.strides = NULL;
    const ferry_packing job = ferry_image_packing(image, self->memory);
    return self->backend->pack(self, &job, image->stream);
}

bool ferry_snapshot_fill(ferry_snapshot *self, const ferry_image *image) {
    return FERRY_WITH_CUDA ? ferry_snapshot_visit(self, image, fill) : fill(self, image, -1);
}

void ferry_snapshot_free(ferry_snapshot *self) {
    if (self->backend)
        self->backend->free(self);
    *self = (ferry_snapshot){0};
}

bool ferry_snapshot_colour(const ferry_snapshot *self, ferry_range *range) {
    ferry_range found = {0, 0};
    if (ferry_image_needs_range(&self->image) && !self->backend->find_range(self, &found))
        return false;
    *range = ferry_image_range(&self->image, found);
    const double half_span = range->high / 2 - range->low / 2;
    ferry_colouring job = {self->values, self->rgba, range->low / 2,
                           half_span == 0 ? HUGE_VAL : 1 / half_span,
                           1 / ferry_element_get(self->image.element)->full};
    ferry_colour_map_fill(self->colour_map, job.palette);
    return self->backend->colour(self, &job);
}

bool ferry_snapshot_read_pixel(const ferry_snapshot *self, int row, int column, double *values) {
    const size_t bytes =
        (size_t)self->image.channels * (size_t)ferry_element_get(self->image.element)->bytes;
    const size_t pixel = (size_t)row * (size_t)self->image.width + (size_t)column;
    union {
        double widest[4];
        float floats[4];
        uint64_t longs[4];
        uint32_t words[4];
        uint16_t shorts[4];
    } copy;
    if (!self->backend->read(self, &copy, self->memory + pixel * bytes, bytes))
        return false;
    const ferry_values one = {&copy, self->image.element, self->image.channels, 1};
    for (int channel = 0; channel < one.channels; channel++)
        values[channel] = ferry_value_at(&one, 0, channel);
    return true;
}
