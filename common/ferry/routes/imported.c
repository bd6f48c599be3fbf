// imported: CUDA and GL are on one GPU, and GL makes its buffer out of CUDA's memory. Both keep it
// for good, so there is no mapping to pay for; but neither knows what the other is doing.
//
// So they take turns by marks. The waits are on the host, so only a deep ring keeps the GPU busy.
#include "ferry/routes/exported.h"
#include "ferry/routes/marks.h"

typedef struct imported_slot {
    ferry_exported memory;
    GLuint memory_object;
} imported_slot;

static ferry_status create(ferry_slot *slot) {
    imported_slot *imported = slot->state;
    const ferry_link *link = slot->link;
    if (!link->gl.ImportMemoryFdEXT)
        return FERRY_FAIL(FERRY_ERROR_REFUSED,
                          "this GL lacks GL_EXT_memory_object_fd; ask for the direct route");
    FERRY_TRY(ferry_marks_create(slot));
    int descriptor = -1;
    FERRY_TRY(ferry_exported_create(&imported->memory, link->device, slot->bytes, &descriptor));
    slot->data = imported->memory.data;
    FERRY_TRY(ferry_gl_memory_import(&link->gl, descriptor, imported->memory.bytes,
                                     &imported->memory_object));
    return ferry_gl_buffer_create_in(&link->gl, imported->memory_object, slot->bytes,
                                     &slot->buffer);
}

// GL holds the memory for as long as its own queued commands need it.
static void destroy(ferry_slot *slot) {
    const imported_slot *imported = slot->state;
    const ferry_gl *gl = &slot->link->gl;
    ferry_marks_destroy(slot);
    gl->DeleteBuffers(1, &slot->buffer);
    slot->buffer = 0;
    if (imported->memory_object)
        gl->DeleteMemoryObjectsEXT(1, &imported->memory_object);
    ferry_exported_destroy(&imported->memory);
}

const ferry_transport ferry_transport_imported = {
    .route = FERRY_ROUTE_IMPORTED,
    .state_bytes = sizeof(imported_slot),
    .create = create,
    .forward = {.begin = ferry_await_gl,
                .submit = ferry_mark_kernels,
                .show = ferry_await_kernels,
                .retire = ferry_mark_gl},
    .backward = {.begin = ferry_await_kernels,
                 .submit = ferry_mark_gl,
                 .show = ferry_await_gl,
                 .retire = ferry_mark_kernels},
    .destroy = destroy,
};
