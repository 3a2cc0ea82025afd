#include "both.cuh"

__device__ int base = 20;
__constant__ int unused[3];
static __device__ int own = 2;

__device__ int twice(int n) {
    return 2 * n;
}

__global__ void child(int *out) {
    atomicAdd(out, 1);
}

static __global__ void local(int *out) {
    *out = own;
}

namespace {
__global__ void unnamed(int *out, Step step) {
    *out = step.size;
}
} // namespace

template __global__ void store(int *, int);
