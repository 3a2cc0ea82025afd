/* Calls two libraries, and shows that one loader serves both. */
#include "cuda_dyn.h"

#include <stdio.h>

static void note(const cuda_dyn_error *error) {
    printf("handled %s\n", error->name);
}

int main(void) {
    int version = 0;
    cublasHandle_t handle = NULL;
    cuda_dyn_set_error_handler(note);
    cuInit_checked(0);
    cublasCreate_checked(&handle);
    cudaRuntimeGetVersion_checked(&version);
    printf("runtime %d\n", version / 1000);
    return 0;
}
