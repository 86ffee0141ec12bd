// The driver API: contexts, modules, launches, copies and their errors.
#include <cuda.h>

#include <cstdio>
#include <vector>

void show(const char* call, CUresult result) {
    const char* name = nullptr;
    const char* text = nullptr;
    cuGetErrorName(result, &name);
    cuGetErrorString(result, &text);
    printf("%s: %s (%s)\n", call, name, text);
}

#define SHOW(call) show(#call, call)

// out[i] = out[i] * factor + bias, where `scaled` is in another module.
const char caller[] = R"(.version 8.0
.target sm_75
.address_size 64
.visible .global .align 4 .u32 bias = 7;
.extern .func (.param .b32 result) scaled(.param .b32 value, .param .b32 factor);
.visible .entry scale(.param .u32 factor, .param .u64 out) {
    .reg .b32 %r<5>;
    .reg .b64 %rd<3>;
    ld.param.u32 %r0, [factor];
    ld.param.u64 %rd0, [out];
    mov.u32 %r1, %tid.x;
    mad.wide.u32 %rd1, %r1, 4, %rd0;
    ld.u32 %r2, [%rd1];
    {
        .param .b32 first;
        .param .b32 second;
        .param .b32 answer;
        st.param.b32 [first], %r2;
        st.param.b32 [second], %r0;
        call.uni (answer), scaled, (first, second);
        ld.param.b32 %r3, [answer];
    }
    ld.global.u32 %r4, [bias];
    add.u32 %r3, %r3, %r4;
    st.u32 [%rd1], %r3;
    ret;
})";

const char callee[] = R"(.version 8.0
.target sm_75
.address_size 64
.visible .func (.param .b32 result) scaled(.param .b32 value, .param .b32 factor) {
    .reg .b32 %r<3>;
    ld.param.b32 %r0, [value];
    ld.param.b32 %r1, [factor];
    mul.lo.u32 %r2, %r0, %r1;
    st.param.b32 [result], %r2;
    ret;
})";

constexpr unsigned count = 8;
CUdeviceptr values;

void print(const char* name) {
    std::vector<unsigned> copy(count);
    cuMemcpyDtoH(copy.data(), values, count * sizeof(unsigned));
    printf("%s:", name);
    for (unsigned value : copy) {
        printf(" %x", value);
    }
    printf("\n");
}

CUcontext openContext() {
    CUdevice device;
    CUcontext context, popped;
    SHOW(cuDeviceGet(&device, 0));
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuDeviceGet(&device, 1000));
    SHOW(cuDeviceGet(&device, 0));
    int threads = 0;
    cuDeviceGetAttribute(&threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device);
    printf("threads on an SM: %d\n", threads);
    SHOW(cuMemAlloc(&values, 4));
#if CUDA_VERSION >= 13000
    cuCtxCreate(&context, nullptr, 0, device);
#else
    cuCtxCreate(&context, 0, device);
#endif
    SHOW(cuCtxPopCurrent(&popped));
    printf("the same context: %d\n", popped == context);
    SHOW(cuCtxPopCurrent(&popped));
    SHOW(cuCtxSynchronize());
    SHOW(cuCtxPushCurrent(context));
    return context;
}

void setAndCopy() {
    SHOW(cuMemAlloc(&values, 0));
    SHOW(cuMemAlloc(&values, count * sizeof(unsigned)));
    cuMemsetD32(values, 0x01020304, count);
    cuMemsetD16(values + 4, 0xabcd, 3);
    cuMemsetD8(values + 16, 0xee, 1);
    cuMemsetD2D16(values + 20, 8, 0x1111, 1, 2);
    SHOW(cuMemsetD32(values + 2, 0, 1));
    print("set");

    const unsigned table[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    CUDA_MEMCPY2D corner = {};
    corner.srcMemoryType = CU_MEMORYTYPE_HOST;
    corner.srcHost = table;
    corner.srcPitch = sizeof table[0];
    corner.srcXInBytes = 4;
    corner.srcY = 1;
    corner.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    corner.dstDevice = values;
    corner.dstPitch = 16;
    corner.dstXInBytes = 8;
    corner.WidthInBytes = 8;
    corner.Height = 2;
    SHOW(cuMemcpy2D(&corner));
    print("copied");
}

CUmodule linkModules() {
    CUlinkState link;
    CUmodule module;
    void* image;
    size_t bytes;
    SHOW(cuModuleLoad(&module, "no such file.ptx"));
    cuLinkCreate(0, nullptr, nullptr, &link);
    cuLinkAddData(link, CU_JIT_INPUT_PTX, const_cast<char*>(caller), sizeof caller, "caller", 0, nullptr, nullptr);
    cuLinkAddData(link, CU_JIT_INPUT_PTX, const_cast<char*>(callee), sizeof callee, "callee", 0, nullptr, nullptr);
    SHOW(cuLinkComplete(link, &image, &bytes));
    SHOW(cuModuleLoadData(&module, image));
    cuLinkDestroy(link);
    return module;
}

void launch(CUmodule module) {
    CUfunction scale;
    SHOW(cuModuleGetFunction(&scale, module, "missing"));
    SHOW(cuModuleGetFunction(&scale, module, "scaled"));
    SHOW(cuModuleGetFunction(&scale, module, "scale"));
    unsigned factor = 2;
    void* arguments[] = {&factor, &values};
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 2048, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(scale, 1, 1, 1, count, 1, 1, 0, nullptr, arguments, nullptr));
    print("scaled");

    CUdeviceptr bias;
    size_t bytes;
    SHOW(cuModuleGetGlobal(&bias, &bytes, module, "factor"));
    SHOW(cuModuleGetGlobal(&bias, &bytes, module, "bias"));
    printf("its bytes: %zu\n", bytes);
    cuMemsetD32(bias, 0x100, 1);

    struct {
        unsigned factor;
        CUdeviceptr out;
    } packed = {1, values};
    bytes = sizeof packed;
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
    CUstream stream;
    CUgraph graph;
    CUgraphExec executable;
    cuStreamCreate(&stream, CU_STREAM_DEFAULT);
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    SHOW(cuLaunchKernel(scale, 1, 1, 1, count, 1, 1, 0, stream, nullptr, extra));
    cuStreamEndCapture(stream, &graph);
    cuGraphInstantiate(&executable, graph, 0);
    cuGraphLaunch(executable, stream);
    cuGraphLaunch(executable, stream);
    SHOW(cuStreamSynchronize(stream));
    print("twice more");

    int grid, block;
    SHOW(cuOccupancyMaxPotentialBlockSize(&grid, &block, scale, nullptr, 0, 300));
    printf("a block of %d\n", block);
}

__global__ void fetch(CUtexObject texture, unsigned* out) {
    const float x = 0.3f * threadIdx.x;
    out[threadIdx.x] = 1000 * tex3D<float2>(texture, x, 0.9f, 0.5f).y;
}

void sampleAnArray() {
    unsigned char texels[2][3][4][2];
    for (unsigned at = 0; at < sizeof texels; ++at) {
        (&texels[0][0][0][0])[at] = 5 * at;
    }
    CUarray array;
    const CUDA_ARRAY3D_DESCRIPTOR shape = {3, 2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 2, 0};
    SHOW(cuArray3DCreate(&array, &shape));
    CUDA_MEMCPY3D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = texels;
    copy.srcXInBytes = 2;
    copy.srcPitch = sizeof texels[0][0];
    copy.srcHeight = 3;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = array;
    copy.WidthInBytes = 6;
    copy.Height = 2;
    copy.Depth = 2;
    SHOW(cuMemcpy3D(&copy));

    CUDA_RESOURCE_DESC resource = {};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;
    CUDA_TEXTURE_DESC sampling = {};
    sampling.addressMode[0] = CU_TR_ADDRESS_MODE_MIRROR;
    sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
    CUtexObject texture;
    SHOW(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
    fetch<<<1, count>>>(texture, reinterpret_cast<unsigned*>(values));
    print("sampled");
    cuTexObjectDestroy(texture);
    SHOW(cuArrayDestroy(array));
}

int main() {
    const CUcontext context = openContext();
    setAndCopy();
    const CUmodule module = linkModules();
    launch(module);
    sampleAnArray();
    SHOW(cuModuleUnload(module));
    SHOW(cuMemFree(values));
    SHOW(cuCtxDestroy(context));
    SHOW(cuMemAlloc(&values, 4));
    printf("the runtime's last error: %s\n", cudaGetErrorName(cudaGetLastError()));
}
