// Touches a managed variable while there is no runtime, and then lets the loader find one.
#include "check.h"

extern "C" void cuda_dyn_retry();

__managed__ int managed = 7;

__global__ void add() {
    managed++;
}

int main() {
    setenv("CUDA_DYN_CUDART_LIBRARY", "/absent", 1);
    CHECK(managed == 0);
    unsetenv("CUDA_DYN_CUDART_LIBRARY");
    cuda_dyn_retry();
    cudaGetLastError();
    add<<<1, 1>>>();
    LAUNCHED();
    CHECK(managed == 8);
    printf("passed\n");
}
