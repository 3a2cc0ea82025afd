/* An ordinary CUDA project, with a build file for each of three build systems. None of them knows
 * of the loader. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

int answer(int *value);

int main(void) {
    int value = 0, major = 0;
    cudaError_t status = (cudaError_t)answer(&value);
    cublasGetProperty(MAJOR_VERSION, &major);
    printf("kernel: %s, %d; cuBLAS %d\n", cudaGetErrorName(status), value, major);
    return 0;
}
