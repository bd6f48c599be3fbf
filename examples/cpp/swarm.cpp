#include "swarm.h"

#include <stdexcept>

static void check(cudaError_t error) {
    if (error != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(error));
}

Swarm::Swarm(bool on_device) {
    // Strung out along one orbit, they show the whole attractor from the start.
    for (Point point{-5, -7, 20}; host.size() < count; point = advance(point))
        host.push_back(point);
    if (!on_device)
        return;
    void *memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(Point)));
    device.reset(static_cast<Point *>(memory));
    check(cudaMemcpy(memory, host.data(), count * sizeof(Point), cudaMemcpyHostToDevice));
}

void Swarm::step(const ferry_frame &frame) {
    auto *out = static_cast<Point *>(frame.data);
    if (frame.on_device) {
        check(launch_flow(device.get(), out, count, frame.stream));
        return;
    }
    for (Point &point : host) {
        point = advance(point);
        *out++ = point;
    }
}
