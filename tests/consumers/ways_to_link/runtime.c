#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
    int version = 0;
    cudaError_t status = cudaRuntimeGetVersion(&version);
    printf("status %d, runtime %d\n", (int)status, version / 1000);
    return 0;
}
