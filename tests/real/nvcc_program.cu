// A program as nvcc's users write it, with no mention of the loader. nvcc links the runtime by
// itself, and only cuda_dyn.c can supply cuBLAS.
#include <cstdio>
#include <cublas_v2.h>

__global__ void multiply(int *product, int a, int b) {
    *product = a * b;
}

int main() {
    int runtime = 0, cublas = 0, count = 0, product = 0, *on_device = nullptr;
    if (cudaRuntimeGetVersion(&runtime) != cudaSuccess || runtime / 1000 != CUDART_VERSION / 1000 ||
        cublasGetProperty(MAJOR_VERSION, &cublas) != CUBLAS_STATUS_SUCCESS ||
        cublas != CUBLAS_VER_MAJOR) {
        printf("wrong versions: runtime %d, cuBLAS %d\n", runtime, cublas);
        return 1;
    }
    cudaError_t no_gpu = cudaGetDeviceCount(&count);
    cudaMalloc(&on_device, sizeof product);
    multiply<<<1, 1>>>(on_device, 6, 7);
    cudaError_t launch = cudaGetLastError();
    cudaMemcpy(&product, on_device, sizeof product, cudaMemcpyDeviceToHost);
    printf("runtime %d, launch %s, product %d\n", runtime, cudaGetErrorName(launch), product);
    return launch == no_gpu && product == (no_gpu ? 0 : 42) ? 0 : 1;
}
