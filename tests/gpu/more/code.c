/* A kernel compiled by NVVM, launched as PTX and from a fatbin; and the driver's older versions. */
#include "../../real/more.h"
#include "../jobs/device.h"

#ifdef CUDA_DYN_NVVM
JOB(nvvm) {
    start_driver();
    launch_square(ptx_from_ir());
}
#endif

#if defined(CUDA_DYN_NVVM) && defined(CUDA_DYN_NVFATBIN)
JOB(nvfatbin) {
    size_t size = 0;
    char *ptx = ptx_from_ir();
    start_driver();
    launch_square(fatbin_from_ptx(ptx, &size));
    free(ptx);
}
#endif

/* As an object that was built with CUDA 12 calls them. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);
CUresult cuD3D11GetDevice(CUdevice *device, void *adapter);

JOB(further_exports) {
    CUcontext context = NULL, current = NULL;
    CUdevice device;
    cuInit_checked(0);
    cuDeviceGet_checked(&device, 0);
    CUDA_DYN_CHECK_CUDA(cuCtxCreate_v2(&context, 0, device));
    cuCtxGetCurrent_checked(&current);
    EXPECT(context && current == context);
    CUDA_DYN_CHECK_CUDA(cuProfilerStart());
    CUDA_DYN_CHECK_CUDA(cuProfilerStop());
    EXPECT(cuD3D11GetDevice(&device, NULL) == CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND);
    puts("made a context by cuCtxCreate_v2");
}
