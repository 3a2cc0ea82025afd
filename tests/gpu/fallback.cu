// Decides between GPU and CPU at its first device query, as an unedited program does. With an
// operand it first launches while the runtime is hidden, and then has the search run again.
#include "cuda_dyn.h"

#include <stdio.h>
#include <stdlib.h>

static __global__ void answer(int *result) {
    *result = 42;
}

static int on_gpu(void) {
    cudnnHandle_t handle;
    int *on_device, result = 0;
    cudnnCreate_checked(&handle);
    cudaMalloc_checked((void **)&on_device, sizeof result);
    answer<<<1, 1>>>(on_device);
    cudaMemcpy_checked(&result, on_device, sizeof result, cudaMemcpyDeviceToHost);
    return result;
}

static void launch_too_early(void) {
    setenv("CUDA_DYN_DISABLE", "cudart", 1);
    answer<<<1, 1>>>(NULL);
    printf("too early: %s\n", cudaGetErrorName(cudaGetLastError()));
    unsetenv("CUDA_DYN_DISABLE");
    cuda_dyn_retry();
}

int main(int count, char **) {
    cuda_dyn_set_error_handler(cuda_dyn_exit_on_error);
    if (count > 1)
        launch_too_early();
    int devices = -1;
    cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaSuccess)
        printf("GPU: %d\n", on_gpu());
    else
        printf("CPU: status %d, %d devices: %s\n", status, devices, cudaGetErrorString(status));
    return 0;
}
