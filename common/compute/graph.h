// Several stages as one CUDA graph, which costs one launch however many kernels it holds.
//
// A graph has its pointers built in, and a frame's address differs between a channel's slots. So
// there is one graph for each address, captured the first time that the address is seen.
#pragma once

#include "compute/device.h"

// Starts zeroed, but for the first three fields.
typedef struct compute_graph {
    compute_device *device;
    bool (*queue)(void *user, void *output); // runs the stages
    void *user;

    struct compute_capture {
        const void *output;
        struct CUgraphExec_st *executable; // the device owns it
    } captures[FERRY_MAX_DEPTH];
    int oldest;
} compute_graph;

// On the CPU this only calls `queue`.
bool compute_graph_run(compute_graph *graph, void *output);
