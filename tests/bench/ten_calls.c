/* Refers to ten driver functions, and calls them only if it is given an argument. */
#include <cuda.h>

int main(int argc, char **argv) {
    CUdeviceptr pointer = 0;
    CUdevice device = 0;
    CUcontext context = NULL;
    int count = 0;
    if (argc < 2)
        return 0;
    cuInit(0);
    cuDeviceGetCount(&count);
    cuDeviceGet(&device, 0);
    cuDevicePrimaryCtxRetain(&context, device);
    cuCtxSetCurrent(context);
    cuMemAlloc(&pointer, 1);
    cuMemcpyHtoD(pointer, argv[1], 1);
    cuMemcpyDtoH(argv[1], pointer, 1);
    cuCtxSynchronize();
    return cuMemFree(pointer) != CUDA_SUCCESS;
}
