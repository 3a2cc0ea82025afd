#include <cuda_runtime.h>

__device__ int result;

__global__ void multiply(int a, int b) {
    result = a * b;
}

extern "C" int answer(int *value) {
    multiply<<<1, 1>>>(6, 7);
    cudaError_t status = cudaGetLastError();
    return status != cudaSuccess ? status : cudaMemcpyFromSymbol(value, result, sizeof *value);
}
