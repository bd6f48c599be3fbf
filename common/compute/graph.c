#include "compute/graph.h"

#include "compute/cuda_check.h"

#if FERRY_WITH_CUDA

static void destroy(void *executable) {
    COMPUTE_CUDA(cudaGraphExecDestroy, executable);
}

// While a stream is being captured, it records the work that is queued and runs none of it.
static cudaGraphExec_t capture(const compute_graph *graph, void *output) {
    cudaStream_t stream = graph->device->stream;
    if (!COMPUTE_CUDA(cudaStreamBeginCapture, stream, cudaStreamCaptureModeThreadLocal))
        return NULL;
    const bool queued = graph->queue(graph->user, output);
    // The capture has to end even after a failure, or the stream stays unusable.
    cudaGraph_t recorded = NULL;
    if (!COMPUTE_CUDA(cudaStreamEndCapture, stream, &recorded))
        return NULL;
    cudaGraphExec_t executable = NULL;
    const bool ready = queued &&
                       COMPUTE_CUDA(cudaGraphInstantiateWithFlags, &executable, recorded, 0) &&
                       compute_own(graph->device, executable, destroy);
    return COMPUTE_CUDA(cudaGraphDestroy, recorded) && ready ? executable : NULL;
}

static bool launch(compute_graph *graph, void *output) {
    cudaGraphExec_t executable = NULL;
    for (int i = 0; i < FERRY_MAX_DEPTH; i++)
        if (graph->captures[i].output == output)
            executable = graph->captures[i].executable;
    if (!executable) {
        executable = capture(graph, output);
        if (!executable)
            return false;
        compute_release(graph->device, graph->captures[graph->oldest].executable);
        graph->captures[graph->oldest] = (struct compute_capture){output, executable};
        graph->oldest = (graph->oldest + 1) % FERRY_MAX_DEPTH;
    }
    return COMPUTE_CUDA(cudaGraphLaunch, executable, graph->device->stream);
}

#endif

bool compute_graph_run(compute_graph *graph, void *output) {
#if FERRY_WITH_CUDA
    if (graph->device->on_gpu)
        return launch(graph, output);
#endif
    return graph->queue(graph->user, output);
}
