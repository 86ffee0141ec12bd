// What memory pools hold, and the hints that a program can read back.
#include "report.cuh"

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

constexpr size_t mebibyte = 1 << 20;
cudaStream_t stream;

void describe(const char* name, cudaMemPool_t pool) {
    printf("%s:", name);
    for (cudaMemPoolAttr figure : {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                   cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh}) {
        uint64_t bytes = 0;
        cudaMemPoolGetAttribute(pool, figure, &bytes);
        printf(" %zu", bytes);
    }
    printf("\n");
}

void usePool(cudaMemPool_t pool, uint64_t threshold) {
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
    void *small, *large;
    cudaMallocFromPoolAsync(&small, 1000, pool, stream);
    describe("small", pool);
    cudaMallocFromPoolAsync(&large, 100 * mebibyte, pool, stream);
    describe("large", pool);
    cudaFreeAsync(large, stream);
    cudaFreeAsync(small, stream);
    cudaStreamSynchronize(stream);
    describe("freed", pool);
    cudaMemPoolTrimTo(pool, 0);
    uint64_t zero = 0;
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &zero);
    describe("trimmed", pool);
}

void outliveGraph() {
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    int* made;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&made, 64 * mebibyte, stream);
    cudaMemsetAsync(made, 3, 16, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&instance, graph);
    for (int launch = 0; launch < 2; ++launch) {
        cudaGraphLaunch(instance, stream);
        int value = 0;
        cudaMemcpy(&value, made, 4, cudaMemcpyDeviceToHost);
        uint64_t bytes = 0;
        cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &bytes);
        printf("a graph's: %x, %zu bytes\n", value, bytes);
        SHOW(cudaFree(made));
    }
    cudaDeviceGraphMemTrim(0);
    uint64_t bytes = 1;
    cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &bytes);
    printf("trimmed: %zu\n", bytes);
}

void describeAdvice(const char* name, const char* start, size_t bytes) {
    printf("%s:", name);
    for (cudaMemRangeAttribute topic :
         {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeAccessedBy,
          cudaMemRangeAttributeLastPrefetchLocation, cudaMemRangeAttributePreferredLocationType}) {
        int answer = 99;
        cudaMemRangeGetAttribute(&answer, sizeof answer, topic, start, bytes);
        printf(" %d", answer);
    }
    printf("\n");
}

void readHintsBack() {
    char* memory = managed<char>(8 * mebibyte);
    const cudaMemLocation gpu{cudaMemLocationTypeDevice}, host{cudaMemLocationTypeHost};
    describeAdvice("no advice", memory, mebibyte);
    cudaMemAdvise(memory, 4 * mebibyte, cudaMemAdviseSetReadMostly, gpu);
    cudaMemAdvise(memory, 8 * mebibyte, cudaMemAdviseSetPreferredLocation, host);
    cudaMemAdvise(memory, 8 * mebibyte, cudaMemAdviseSetAccessedBy, gpu);
    cudaMemPrefetchAsync(memory, 2 * mebibyte, gpu, 0, stream);
    cudaStreamSynchronize(stream);
    describeAdvice("the start", memory, mebibyte);
    describeAdvice("all of it", memory, 8 * mebibyte);

    cudaStreamAttrValue window{}, again{};
    window.accessPolicyWindow = {memory, mebibyte, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &again);
    printf("window: %zu %g\n", again.accessPolicyWindow.num_bytes, again.accessPolicyWindow.hitRatio);

    char* pinned;
    unsigned flags = 0;
    cudaHostAlloc(&pinned, 100, cudaHostAllocWriteCombined);
    cudaHostGetFlags(&flags, pinned + 8);
    printf("pinned: %u\n", flags);
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
}

int main() {
    cudaStreamCreate(&stream);
    cudaMemPool_t pool;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    usePool(pool, 0);
    SHOW(cudaMemPoolDestroy(pool));
    const cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                                      .location = {cudaMemLocationTypeDevice}};
    cudaMemPoolCreate(&pool, &properties);
    usePool(pool, UINT64_MAX);
    SHOW(cudaMemPoolDestroy(pool));
    outliveGraph();
    readHintsBack();
}
