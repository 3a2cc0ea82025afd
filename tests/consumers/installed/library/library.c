#include <cuda_runtime_api.h>

/* The major version of the runtime that it reaches, or 0. */
int NAME(void) {
    int version = 0;
    return cudaRuntimeGetVersion(&version) == cudaSuccess ? version / 1000 : 0;
}
