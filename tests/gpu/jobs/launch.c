/* Kernels compiled at run time, and launched by the driver API. */
#include "../../real/compile.h"
#include "device.h"

static void launch_square(char *code) {
    float values[256], expected[COUNT(values)], add = 0.5F;
    fill(values, COUNT(values), 3);
    for (int i = 0; i < COUNT(values); i++)
        expected[i] = values[i] * values[i] + add;
    CUmodule module;
    CUfunction square;
    CUdeviceptr device;
    void *arguments[] = {&device, &add};
    cuModuleLoadData_checked(&module, code);
    free(code);
    cuModuleGetFunction_checked(&square, module, "square");
    cuMemAlloc_checked(&device, sizeof values);
    cuMemcpyHtoD_checked(device, values, sizeof values);
    cuLaunchKernel_checked(square, 1, 1, 1, COUNT(values), 1, 1, 0, NULL, arguments, NULL);
    cuMemcpyDtoH_checked(values, device, sizeof values);
    expect_close(values, expected, COUNT(values), 0);
}

/* The driver compiles the PTX. */
JOB(cuda) {
    launch_square(compile_square("compute", start_driver()));
}

JOB(nvrtc) {
    launch_square(compile_square("sm", start_driver()));
}

#ifdef CUDA_DYN_NVJITLINK
JOB(nvjitlink) {
    int architecture = start_driver();
    char *ptx = compile_square("compute", architecture);
    launch_square(link_ptx(ptx, architecture));
    free(ptx);
}
#endif
