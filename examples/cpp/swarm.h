// Points that flow along Lorenz's attractor.
#pragma once

#include <ferry.h>

#include <memory>
#include <vector>

#include "flow.h"

// A frame keeps no contents, so the points live here, and each step writes a copy to the frame.
class Swarm {
  public:
    static constexpr int count = 1 << 17;

    // Call this after ferry_open, which chooses the GPU.
    explicit Swarm(bool on_device);
    void step(const ferry_frame &frame);

  private:
    std::vector<Point> host;
    std::unique_ptr<Point, decltype(&cudaFree)> device{nullptr, cudaFree};
};
