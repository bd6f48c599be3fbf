#include "compute/graphs.h"

static void forget(struct demo_graph *graph) {
    if (graph->executable)
        DEMO_CUDA(cudaGraphExecDestroy, graph->executable);
    *graph = (struct demo_graph){0};
}

static bool capture(const demo_graphs *graphs, void *frame, cudaStream_t stream,
                    cudaGraphExec_t *executable) {
    if (!DEMO_CUDA(cudaStreamBeginCapture, stream, cudaStreamCaptureModeThreadLocal))
        return false;
    const bool queued = graphs->queue_step(graphs->solver, frame, stream);
    // The capture has to end even after a failure, or the stream stays unusable.
    cudaGraph_t graph = NULL;
    if (!DEMO_CUDA(cudaStreamEndCapture, stream, &graph))
        return false;
    const bool ready = queued && DEMO_CUDA(cudaGraphInstantiateWithFlags, executable, graph, 0);
    return DEMO_CUDA(cudaGraphDestroy, graph) && ready;
}

static cudaGraphExec_t graph_for(demo_graphs *graphs, void *frame, cudaStream_t stream) {
    for (int i = 0; i < FERRY_MAX_DEPTH; i++)
        if (graphs->known[i].frame == frame)
            return graphs->known[i].executable;

    struct demo_graph *graph = &graphs->known[graphs->oldest];
    graphs->oldest = (graphs->oldest + 1) % FERRY_MAX_DEPTH;
    forget(graph);
    if (!capture(graphs, frame, stream, &graph->executable))
        return NULL;
    graph->frame = frame;
    return graph->executable;
}

bool demo_graphs_launch(demo_graphs *graphs, void *frame, cudaStream_t stream) {
    cudaGraphExec_t executable = graph_for(graphs, frame, stream);
    return executable && DEMO_CUDA(cudaGraphLaunch, executable, stream);
}

void demo_graphs_destroy(demo_graphs *graphs) {
    for (int i = 0; i < FERRY_MAX_DEPTH; i++)
        forget(&graphs->known[i]);
}
