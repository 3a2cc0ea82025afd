/* Asks what a program asks before it chooses between GPU and CPU. Each -DWITH_... adds calls. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#ifdef WITH_CURAND
#include <curand.h>
#endif
#ifdef WITH_API
#include "cuda_dyn.h"
#endif

static void ask(void) {
    int count = -1, version = -1;
    cudaError_t asked = cudaDriverGetVersion(&version), status = cudaGetDeviceCount(&count);
    cudaError_t last = cudaGetLastError();
    printf("driver %d %d, devices %d %d, last %d, free %d\n", asked, version, status, count, last,
           cudaFree(NULL));
    if (status != cudaSuccess)
        puts(cudaGetErrorString(status));
}

int main(int count, char **operands) {
    ask();
#ifdef WITH_DRIVER
    const char *text = "";
    CUresult status = cuInit(0);
    cuGetErrorString(status, &text);
    printf("cuInit %d: %s\n", status, text);
#endif
#ifdef WITH_CURAND
    if (count > 9)
        curandGetVersion(&count);
#endif
#ifdef WITH_API
    cudaGetDeviceCount_checked(&count);
    if (operands[1] && rename(operands[1], operands[2]) == 0) {
        cuda_dyn_retry();
        ask();
    }
#endif
    (void)count, (void)operands;
    return 0;
}
