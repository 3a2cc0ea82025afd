/* Multiplies two matrices with cuBLAS, and compares the product with the CPU's. On a machine
 * without CUDA it still starts, says what is missing, and keeps the CPU's product.
 *
 *     cuda-dyn generate -o dyn
 *     cc gemm.c dyn/cuda_dyn.c -Idyn -I$CUDA_HOME/include
 */
#include "cuda_dyn.h"

#include <stdio.h>

enum { M = 96, N = 64, K = 80 };

/* Column-major, as cuBLAS expects. */
static float a[K][M], b[N][K], cpu[N][M], gpu[N][M];

static void multiply_on_cpu(void) {
    for (int n = 0; n < N; n++)
        for (int k = 0; k < K; k++)
            for (int m = 0; m < M; m++)
                cpu[n][m] += a[k][m] * b[n][k];
}

/* A checked wrapper prints a failure and returns the status, so `||` stops at the first one. */
static int multiply_on_gpu(void) {
    cublasHandle_t handle = NULL;
    void *device_a = NULL, *device_b = NULL, *device_c = NULL;
    const float one = 1, zero = 0;
    int failed = cudaMalloc_checked(&device_a, sizeof a) ||
                 cudaMalloc_checked(&device_b, sizeof b) ||
                 cudaMalloc_checked(&device_c, sizeof gpu) ||
                 cudaMemcpy_checked(device_a, a, sizeof a, cudaMemcpyHostToDevice) ||
                 cudaMemcpy_checked(device_b, b, sizeof b, cudaMemcpyHostToDevice) ||
                 cublasCreate_checked(&handle) ||
                 cublasSgemm_checked(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &one, device_a, M,
                                     device_b, K, &zero, device_c, M) ||
                 cudaMemcpy_checked(gpu, device_c, sizeof gpu, cudaMemcpyDeviceToHost);
    if (handle)
        cublasDestroy(handle);
    cudaFree(device_a);
    cudaFree(device_b);
    cudaFree(device_c);
    return !failed;
}

int main(void) {
    /* Small whole numbers make the product exact, whatever the order of the sums. */
    for (int k = 0; k < K; k++) {
        for (int m = 0; m < M; m++)
            a[k][m] = (float)((k + 2 * m) % 7);
        for (int n = 0; n < N; n++)
            b[n][k] = (float)((3 * k + n) % 5);
    }
    multiply_on_cpu();
    if (!multiply_on_gpu()) {
        printf("CPU: the product starts with %g\n", cpu[0][0]);
        return 0;
    }
    int wrong = 0;
    for (int n = 0; n < N; n++)
        for (int m = 0; m < M; m++)
            wrong += gpu[n][m] != cpu[n][m];
    printf("GPU: the product starts with %g; %d of %d values differ from the CPU's\n", gpu[0][0],
           wrong, M * N);
    return wrong != 0;
}
