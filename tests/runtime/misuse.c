/* Compiles as C and C++. Each of the macros turns on one mistake. */
#include "cuda_dyn.h"

#ifdef WRONG_TYPE
static cudaError_t replacement(void **pointer, int size) {
#else
static cudaError_t replacement(void **pointer, size_t size) {
#endif
    (void)pointer, (void)size;
    return cudaSuccess;
}

int main(void) {
    CUDA_DYN_OVERRIDE(cudaMalloc, replacement);
    cuInit_checked(0);
#ifdef IGNORED_STATUS
    cuInit(0);
#endif
    return 0;
}
