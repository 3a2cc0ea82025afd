/* Calls two static libraries, which each hold a set of the default name, on a real GPU. */
#include "check.h"

CUresult use_1(CUdeviceptr cell);
CUresult use_2(CUdeviceptr cell);

int main(void) {
    CUcontext context = NULL;
    CUdeviceptr cells = 0;
    int numbers[2] = {0};
    CHECK(cuInit_checked(0) == CUDA_SUCCESS);
    CHECK(cuDevicePrimaryCtxRetain_checked(&context, 0) == CUDA_SUCCESS);
    cuCtxSetCurrent(context);
    CHECK(cuMemAlloc_checked(&cells, sizeof numbers) == CUDA_SUCCESS);
    CHECK(use_1(cells) == CUDA_SUCCESS && use_2(cells + sizeof(int)) == CUDA_SUCCESS);
    CHECK(cuMemcpyDtoH_checked(numbers, cells, sizeof numbers) == CUDA_SUCCESS);
    printf("got %d and %d\n", numbers[0], numbers[1]);
    return 0;
}
