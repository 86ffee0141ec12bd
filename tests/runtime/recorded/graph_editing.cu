// Graphs that are read back, edited, nested, and steered by their kernels.
#include "report.cuh"

#include <vector>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

__device__ int variable[4];

__global__ void append(int* digits, int digit) {
    *digits = *digits * 10 + digit;
}

__global__ void decide(cudaGraphConditionalHandle condition, unsigned value) {
    cudaGraphSetConditional(condition, value);
}

__global__ void countDown(cudaGraphConditionalHandle condition, int* left) {
    cudaGraphSetConditional(condition, --*left > 0);
}

cudaStream_t stream;
int* digits;

cudaGraphNode_t addAppend(cudaGraph_t graph, int digit, std::vector<cudaGraphNode_t> after = {}) {
    void* arguments[] = {&digits, &digit};
    const cudaKernelNodeParams parameters{(void*)append, 1, 1, 0, arguments};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters);
    return node;
}

void run(const char* name, cudaGraphExec_t instance) {
    *digits = 0;
    const cudaError_t launched = cudaGraphLaunch(instance, stream);
    cudaStreamSynchronize(stream);
    printf("%s: %d %s\n", name, *digits, cudaGetErrorName(launched));
}

cudaGraphExec_t run(const char* name, cudaGraph_t graph) {
    cudaGraphExec_t instance;
    cudaGraphInstantiate(&instance, graph);
    run(name, instance);
    return instance;
}

std::vector<cudaGraphNode_t> describe(const char* name, cudaGraph_t graph) {
    size_t count = 0, roots = 0, edges = 0;
    cudaGraphGetNodes(graph, nullptr, &count);
    std::vector<cudaGraphNode_t> nodes(count);
    cudaGraphGetNodes(graph, nodes.data(), &count);
    cudaGraphGetRootNodes(graph, nullptr, &roots);
    cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
    printf("%s: %zu roots, %zu edges, types", name, roots, edges);
    for (cudaGraphNode_t node : nodes) {
        cudaGraphNodeType type;
        size_t before = 0, after = 0;
        cudaGraphNodeGetType(node, &type);
        cudaGraphNodeGetDependencies(node, nullptr, nullptr, &before);
        cudaGraphNodeGetDependentNodes(node, nullptr, nullptr, &after);
        printf(" %d (%zu, %zu)", type, before, after);
    }
    printf("\n");
    return nodes;
}

cudaGraph_t newGraph() {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    return graph;
}

void edit() {
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t one = addAppend(graph, 1), two = addAppend(graph, 2, {one}), three = addAppend(graph, 3, {two});
    cudaGraphExec_t instance = run("chain", graph);
    cudaGraphNodeSetEnabled(instance, two, 0);
    run("one disabled", instance);

    cudaGraph_t clone;
    cudaGraphNode_t found;
    cudaGraphClone(&clone, graph);
    cudaGraphNodeFindInClone(&found, three, clone);
    cudaKernelNodeParams parameters;
    cudaGraphKernelNodeGetParams(found, &parameters);
    printf("read back: %d %d\n", parameters.func == (void*)append, *(int*)parameters.kernelParams[1]);
    int seven = 7;
    void* arguments[] = {parameters.kernelParams[0], &seven};
    parameters.kernelParams = arguments;
    cudaGraphKernelNodeSetParams(found, &parameters);
    cudaGraphExecUpdateResultInfo update;
    SHOW(cudaGraphExecUpdate(instance, clone, &update));
    run("updated", instance);
    cudaGraphNodeSetEnabled(instance, two, 1);
    run("enabled", instance);

    SHOW(cudaGraphAddDependencies(graph, &one, &two, nullptr, 1));
    SHOW(cudaGraphRemoveDependencies(graph, &one, &three, nullptr, 1));
    cudaGraphDestroyNode(two);
    cudaGraphAddDependencies(graph, &three, &one, nullptr, 1);
    describe("edited", graph);
    run("edited", graph);
    SHOW(cudaGraphExecUpdate(instance, graph, &update));
    printf("why: %d\n", update.result);

    cudaGraph_t outer = newGraph(), inner;
    cudaGraphNode_t first = addAppend(outer, 5), child;
    cudaGraphAddChildGraphNode(&child, outer, &first, 1, graph);
    addAppend(outer, 6, {child});
    cudaGraphChildGraphNodeGetGraph(child, &inner);
    describe("inner", inner);
    run("nested", outer);
}

void capture() {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaPitchedPtr box;
    const cudaExtent extent{8, 2, 3};
    cudaMalloc3D(&box, extent);
    int* values = managed<int>(24);
    for (int i = 0; i < 12; ++i) {
        values[i] = i * i;
    }
    cudaMemcpy3DParms there{.srcPtr = {values, 8, 8, 2}, .dstPtr = box, .extent = extent, .kind = cudaMemcpyDefault};
    cudaMemcpy3DParms back{
        .srcPtr = box, .dstPtr = {values + 12, 8, 8, 2}, .extent = extent, .kind = cudaMemcpyDefault};

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecordWithFlags(start, stream, cudaEventRecordExternal);
    int* scratch;
    cudaMallocAsync(&scratch, 64, stream);
    cudaMemsetAsync(scratch, 1, 64, stream);
    cudaMemcpy3DAsync(&there, stream);
    cudaGraph_t graph;
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t* ends;
    size_t count;
    cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &ends, nullptr, &count);
    cudaGraphNode_t copy, toSymbol, fromSymbol;
    cudaGraphAddMemcpyNode(&copy, graph, ends, count, &back);
    cudaGraphAddMemcpyNodeToSymbol(&toSymbol, graph, &copy, 1, variable, scratch, 4, 4, cudaMemcpyDeviceToDevice);
    cudaGraphAddMemcpyNodeFromSymbol(&fromSymbol, graph, &toSymbol, 1, digits, variable, 4, 4, cudaMemcpyDefault);
    cudaStreamUpdateCaptureDependencies(stream, &fromSymbol, nullptr, 1, cudaStreamSetCaptureDependencies);
    cudaFreeAsync(scratch, stream);
    cudaEventRecordWithFlags(stop, stream, cudaEventRecordExternal);
    SHOW(cudaStreamEndCapture(stream, &graph));

    cudaMemsetParams fill;
    cudaGraphMemsetNodeGetParams(describe("captured", graph)[2], &fill);
    printf("set: %d, %u, %zu bytes\n", fill.dst == scratch, fill.value, fill.width * fill.elementSize);
    run("again", run("captured", graph));
    report("slices", values + 12, 48);
    float milliseconds = 0;
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("took time: %d\n", milliseconds > 0);
}

cudaGraph_t* addConditional(cudaGraph_t graph, cudaGraphConditionalHandle condition, cudaGraphConditionalNodeType type,
                            unsigned bodies, std::vector<cudaGraphNode_t> after) {
    cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
    parameters.conditional = {condition, type, bodies};
    cudaGraphNode_t node;
    cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &parameters);
    addAppend(graph, 9, {node});
    return parameters.conditional.phGraph_out;
}

void choose(const char* name, cudaGraphConditionalNodeType type, unsigned bodies, unsigned value) {
    cudaGraph_t graph = newGraph();
    cudaGraphConditionalHandle condition;
    cudaGraphConditionalHandleCreate(&condition, graph);
    cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
    decide<<<1, 1, 0, stream>>>(condition, value);
    cudaStreamEndCapture(stream, nullptr);
    cudaGraphNode_t decision;
    size_t count = 1;
    cudaGraphGetNodes(graph, &decision, &count);
    cudaGraph_t* chosen = addConditional(graph, condition, type, bodies, {decision});
    for (unsigned body = 0; body < bodies; ++body) {
        addAppend(chosen[body], body + 1);
    }
    run(name, graph);
}

void loop() {
    cudaGraph_t graph = newGraph();
    cudaGraphConditionalHandle condition;
    cudaGraphConditionalHandleCreate(&condition, graph, 1, cudaGraphCondAssignDefault);
    cudaGraph_t body = *addConditional(graph, condition, cudaGraphCondTypeWhile, 1, {});
    int* left = managed<int>(1);
    *left = 4;
    cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
    append<<<1, 1, 0, stream>>>(digits, 2);
    countDown<<<1, 1, 0, stream>>>(condition, left);
    cudaStreamEndCapture(stream, nullptr);
    run("while, by its default", run("while", graph));
}

int main() {
    cudaStreamCreate(&stream);
    digits = managed<int>(1);
    edit();
    capture();
    choose("if 0", cudaGraphCondTypeIf, 1, 0);
    choose("if 5", cudaGraphCondTypeIf, 2, 5);
    choose("else", cudaGraphCondTypeIf, 2, 0);
    choose("switch 2", cudaGraphCondTypeSwitch, 3, 2);
    choose("switch 3", cudaGraphCondTypeSwitch, 3, 3);
    loop();
}
