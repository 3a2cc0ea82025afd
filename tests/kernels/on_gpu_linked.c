/* Runs the kernels of linked/, whose device code spans two files, on a real GPU. */
#include "check.h"
#include "linked.h"

static CUdeviceptr cell;

static int read_int(CUdeviceptr address) {
    int value = 0;
    CHECK(cuMemcpyDtoH_checked(&value, address, sizeof value) == CUDA_SUCCESS);
    return value;
}

static int result(CUresult launched) {
    CHECK(launched == CUDA_SUCCESS && cuCtxSynchronize_checked() == CUDA_SUCCESS);
    return read_int(cell);
}

int main(void) {
    const cuda_dyn_launch one = cuda_dyn_launch_1d(1, 1);
    CUcontext context = NULL;
    CUdeviceptr address = 0;
    size_t bytes = 0;
    cuda_dyn_set_error_handler(keep_message);
    CHECK(cuInit_checked(0) == CUDA_SUCCESS);
    CHECK(cuDevicePrimaryCtxRetain_checked(&context, 0) == CUDA_SUCCESS);
    cuCtxSetCurrent(context);
    CHECK(cuMemAlloc_checked(&cell, sizeof(int)) == CUDA_SUCCESS && linked_load() == CUDA_SUCCESS);
    int *out = (int *)cell;

    CHECK(result(across_launch(one, out, (Step){1})) == 42);
    CHECK(base_address(&address, NULL) == CUDA_SUCCESS);
    CHECK(cuMemsetD32_checked(address, 100, 1) == CUDA_SUCCESS);
    CHECK(result(across_launch(one, out, (Step){1})) == 202);
    puts("ok a function and a variable of another file");

    CHECK(result(parent_local_launch(one, out)) == 1 && result(child_local_launch(one, out)) == 2);
    CHECK(child_own_address(&address, NULL) == CUDA_SUCCESS && read_int(address) == 2);
    CHECK(unused_address(NULL, &bytes) == CUDA_SUCCESS && bytes == 3 * sizeof(int));
    CHECK(result(unnamed_launch(one, out, (Step){7})) == 7);
    puts("ok each file keeps its own static kernels and variables");

    CHECK(result(store_int_launch(one, out, 1000)) == 1000);
    CHECK(result(parent_launch(cuda_dyn_launch_1d(2, 1), out, 32)) == 1064);
    puts("ok a kernel launches a kernel");
    return 0;
}
