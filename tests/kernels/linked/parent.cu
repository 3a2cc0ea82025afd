// Uses a function, a variable and a kernel of child.cu, and has names of its own that child.cu has
// too.
#include "both.cuh"

extern __device__ int base;
static __device__ int own = 1;

__global__ void across(int *out, Step step) {
    *out = twice(base) + step.size + own;
}

__global__ void parent(int *out, int threads) {
    child<<<1, threads>>>(out);
}

static __global__ void local(int *out) {
    *out = own;
}

template __global__ void store(int *, int);
