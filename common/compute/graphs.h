// A step as one CUDA graph, which costs one launch however many kernels it holds.
//
// A graph has its pointers built in, and a frame's address differs between a channel's slots. So
// there is one graph for each address, captured the first time that the address is seen.
#pragma once

#include <ferry.h>

#include "compute/cuda_check.h"

typedef struct demo_graphs {
    // Queues one step on `stream`.
    bool (*queue_step)(void *solver, void *frame, cudaStream_t stream);
    void *solver;

    struct demo_graph {
        const void *frame;
        cudaGraphExec_t executable;
    } known[FERRY_MAX_DEPTH];
    int oldest;
} demo_graphs;

bool demo_graphs_launch(demo_graphs *graphs, void *frame, cudaStream_t stream);
void demo_graphs_destroy(demo_graphs *graphs);
