/* Prints what the handler gets when unloadable.cu does not load on a real GPU. */
#include "check.h"
#include "unloadable.h"

int main(void) {
    CUcontext context = NULL;
    cuda_dyn_set_error_handler(keep_message);
    CHECK(cuInit_checked(0) == CUDA_SUCCESS);
    CHECK(cuDevicePrimaryCtxRetain_checked(&context, 0) == CUDA_SUCCESS);
    cuCtxSetCurrent(context);
    CHECK(broken_launch(cuda_dyn_launch_1d(1, 1), NULL) != CUDA_SUCCESS);
    puts(last_message);
    return 0;
}
