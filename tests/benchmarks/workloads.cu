// The kernels that the simulator's speed is measured on. simulator_speed.cpp has most as scalar native code.
#include "../sim/both_sides.h"

#include <mma.h>

__global__ void vectorAdd(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

__global__ void naiveSgemm(const float* a, const float* b, float* c, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) {
        sum += a[row * n + k] * b[k * n + column];
    }
    c[row * n + column] = sum;
}

__global__ void tiledSgemm(const float* a, const float* b, float* c, int n) {
    __shared__ float left[32][32];
    __shared__ float right[32][32];
    const int column = blockIdx.x * 32 + threadIdx.x;
    const int row = blockIdx.y * 32 + threadIdx.y;
    float sum = 0;
    for (int start = 0; start < n; start += 32) {
        left[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        }
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void reduction(const float* a, const float*, float* c, int) {
    __shared__ float partial[256];
    partial[threadIdx.x] = a[blockIdx.x * 256 + threadIdx.x];
    for (unsigned half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            partial[threadIdx.x] += partial[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        c[blockIdx.x] = partial[0];
    }
}

__global__ void histogram(const float* a, const float*, float* c, int) {
    atomicAdd(&c[static_cast<int>(a[blockIdx.x * blockDim.x + threadIdx.x])], 1);
}

__global__ void divergentLoop(const float*, const float*, float* c, int) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = static_cast<float>(wander(i));
}

// These two spend their time in VectorRoutines.

__global__ void tensorProducts(const float*, const float*, float* c, int) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(left, 1.0f);
    fill_fragment(right, 0.5f);
    fill_fragment(sum, 0);
    for (int step = 0; step < 256; ++step) {
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + 256 * blockIdx.x, sum, 16, mem_row_major);
}

__global__ void softplus(const float* a, const float* b, float* c, int) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = __logf(1 + __expf(b[i] - a[i] / 16));
}
