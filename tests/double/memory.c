// The double's memory: allocated, locked, and borrowed from a real GL buffer.
#define GL_GLEXT_PROTOTYPES
#include <cuda_gl_interop.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "double/inside.h"

enum {
    MAX_LOCKED = 64,
    MAX_OWNED = 256,
};

static struct owned {
    const void *memory;
    int device;
} owned[MAX_OWNED];

static struct owned *find_owned(const void *memory) {
    for (int i = 0; i < MAX_OWNED; i++)
        if (owned[i].memory == memory)
            return &owned[i];
    double_abort(memory ? "that is not device memory" : "there are too many allocations");
}

static void own(const void *memory) {
    *find_owned(NULL) = (struct owned){memory, double_current_device()};
}

static void disown(const void *memory) {
    if (memory)
        find_owned(memory)->memory = NULL;
}

int double_owner(const void *memory) {
    return find_owned(memory)->device;
}

static const void *locked[MAX_LOCKED];

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    DOUBLE_ENTER();
    if (size > double_free_bytes())
        return double_raise(cudaErrorMemoryAllocation);
    *devPtr = double_create(size);
    own(*devPtr);
    double_tally.fading_copies = 0;
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr) {
    disown(devPtr);
    return double_destroy(devPtr);
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    DOUBLE_ENTER();
    *ptr = double_create(size);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *ptr) {
    return double_destroy(ptr);
}

static const void **find_locked(const void *host) {
    for (int i = 0; i < MAX_LOCKED; i++)
        if (locked[i] == host)
            return &locked[i];
    return NULL;
}

bool double_is_locked(const void *host) {
    return find_locked(host) != NULL;
}

static void replace_locked(const void *old, const void *new, const char *rule) {
    const void **entry = find_locked(old);
    double_require(entry != NULL, rule);
    *entry = new;
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned int flags) {
    (void)size, (void)flags;
    DOUBLE_ENTER();
    if (double_setup.refuses_to_lock)
        return double_raise(cudaErrorInvalidValue);
    double_require(!double_is_locked(ptr), "memory was locked twice");
    replace_locked(NULL, ptr, "too much memory is locked");
    double_count_creation();
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *ptr) {
    replace_locked(ptr, NULL, "memory that was not locked was unlocked");
    return double_destroy(NULL);
}

// ---- Interop. Each mapping is a copy of the GL buffer, which unmapping writes back --------------

struct cudaGraphicsResource {
    GLuint buffer;
    size_t bytes;
    void *mapping;
    LIST_ENTRY(cudaGraphicsResource) others;
};

// As in the driver, what is never unregistered stays known.
static LIST_HEAD(, cudaGraphicsResource) registered;

static GLuint swap_binding(GLuint buffer) {
    GLint previous = 0;
    glGetIntegerv(GL_COPY_WRITE_BUFFER, &previous);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    return (GLuint)previous;
}

cudaError_t cudaGraphicsGLRegisterBuffer(struct cudaGraphicsResource **resource, GLuint buffer,
                                         unsigned int flags) {
    (void)flags;
    DOUBLE_ENTER();
    if (double_setup.refuses_gl_buffers || !double_draws(double_current_device()))
        return double_raise(cudaErrorUnknown);
    GLint bytes = 0;
    const GLuint previous = swap_binding(buffer);
    glGetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &bytes);
    swap_binding(previous);
    *resource = double_create(sizeof **resource);
    **resource = (struct cudaGraphicsResource){.buffer = buffer, .bytes = (size_t)bytes};
    LIST_INSERT_HEAD(&registered, *resource, others);
    return cudaSuccess;
}

static bool is_lost(cudaGraphicsResource_t resource) {
    return double_setup.loses_mapped_from && resource->bytes >= double_setup.loses_mapped_from;
}

static void drop_mapping(cudaGraphicsResource_t resource) {
    disown(resource->mapping);
    free(resource->mapping);
    resource->mapping = NULL;
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream) {
    DOUBLE_ENTER();
    cudaGraphicsResource_t resource = resources[0];
    double_require(count == 1 && !resource->mapping, "a resource was mapped twice");
    double_require_current(stream);
    double_require(double_draws(double_current_device()), "only the GPU that draws can map");
    const size_t alignment = 256, bytes = (resource->bytes / alignment + 1) * alignment;
    resource->mapping = memset(aligned_alloc(alignment, bytes), 0, bytes);
    own(resource->mapping);
    if (!is_lost(resource)) {
        const GLuint previous = swap_binding(resource->buffer);
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)resource->bytes, resource->mapping);
        swap_binding(previous);
    }
    return cudaSuccess;
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **devPtr, size_t *size,
                                                 cudaGraphicsResource_t resource) {
    DOUBLE_ENTER();
    double_require(resource->mapping != NULL, "the resource is not mapped");
    *devPtr = resource->mapping;
    *size = resource->bytes;
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream) {
    DOUBLE_ENTER();
    cudaGraphicsResource_t resource = resources[0];
    double_require(count == 1 && resource->mapping, "the resource is not mapped");
    double_require(double_is_idle(stream), "GL would hang if the work before this unmap faulted");
    if (!is_lost(resource)) {
        const GLuint previous = swap_binding(resource->buffer);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)resource->bytes, resource->mapping);
        swap_binding(previous);
    }
    drop_mapping(resource);
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    double_require(glIsBuffer(resource->buffer), "a GL buffer was deleted while registered");
    drop_mapping(resource);
    LIST_REMOVE(resource, others);
    return double_destroy(resource);
}
