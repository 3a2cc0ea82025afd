/* Prints what a program with no knowledge of the loader would, then what a checked wrapper says. */
#include <stdio.h>

#include "cuda_dyn.h"

int main(void) {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    printf("%s: %s\n", cudaGetErrorName(status), cudaGetErrorString(status));
    cudaGetDeviceCount_checked(&count);
    return 0;
}
