/* Computes y = a * x + y on the GPU, or says why it cannot and uses the CPU. It is linked with no
 * CUDA library, so it starts on any machine. `make demo` builds and runs it. */
#include "cuda_dyn.h"

#include <stdio.h>

enum { THREADS = 256, BLOCKS = 256, COUNT = THREADS * BLOCKS };

/* The driver compiles PTX for the GPU at hand, so no other part of CUDA is needed. */
static const char saxpy_ptx[] =
    ".version 6.0\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".visible .entry saxpy(.param .f32 pa, .param .u64 px, .param .u64 py) {\n"
    "    .reg .u32 block, threads, index;\n"
    "    .reg .u64 xs, ys;\n"
    "    .reg .f32 a, x, y;\n"
    "    mov.u32 block, %ctaid.x;\n"
    "    mov.u32 threads, %ntid.x;\n"
    "    mov.u32 index, %tid.x;\n"
    "    mad.lo.u32 index, block, threads, index;\n"
    "    ld.param.f32 a, [pa];\n"
    "    ld.param.u64 xs, [px];\n"
    "    ld.param.u64 ys, [py];\n"
    "    mad.wide.u32 xs, index, 4, xs;\n"
    "    mad.wide.u32 ys, index, 4, ys;\n"
    "    ld.f32 x, [xs];\n"
    "    ld.f32 y, [ys];\n"
    "    fma.rn.f32 y, a, x, y;\n"
    "    st.f32 [ys], y;\n"
    "    ret;\n"
    "}\n";

/* A _checked call prints what went wrong, and gives a status that is not 0. */
static int launch_saxpy(float a, const float *x, float *y) {
    const size_t bytes = COUNT * sizeof(float);
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr gpu_x, gpu_y;
    void *arguments[] = {&a, &gpu_x, &gpu_y};
    return !cuModuleLoadData_checked(&module, saxpy_ptx) &&
           !cuModuleGetFunction_checked(&kernel, module, "saxpy") &&
           !cuMemAlloc_checked(&gpu_x, bytes) && !cuMemcpyHtoD_checked(gpu_x, x, bytes) &&
           !cuMemAlloc_checked(&gpu_y, bytes) && !cuMemcpyHtoD_checked(gpu_y, y, bytes) &&
           !cuLaunchKernel_checked(kernel, BLOCKS, 1, 1, THREADS, 1, 1, 0, NULL, arguments, NULL) &&
           !cuMemcpyDtoH_checked(y, gpu_y, bytes);
}

static int saxpy_on_gpu(float a, const float *x, float *y) {
    CUdevice device;
    CUcontext context;
    char name[256];
    if (cuInit_checked(0) || cuDeviceGet_checked(&device, 0) ||
        cuDeviceGetName_checked(name, sizeof name, device) ||
        cuDevicePrimaryCtxRetain_checked(&context, device))
        return 0;
    int done = !cuCtxSetCurrent_checked(context) && launch_saxpy(a, x, y);
    cuDevicePrimaryCtxRelease_checked(device); /* frees the module and the memory too */
    if (done)
        printf("Computed on the GPU: %s\n", name);
    return done;
}

static void saxpy_on_cpu(float a, const float *x, float *y) {
    for (int i = 0; i < COUNT; i++)
        y[i] += a * x[i];
    puts("Computed on the CPU, since the GPU cannot be used.");
}

int main(void) {
    static float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = (float)(2 * i + 1);
    }
    if (!saxpy_on_gpu(3, x, y))
        saxpy_on_cpu(3, x, y);

    int right = 0;
    for (int i = 0; i < COUNT; i++)
        right += y[i] == (float)(5 * i + 1); /* whole numbers this small are exact */
    printf("%d of %d results are right.\n", right, COUNT);
    return right == COUNT ? 0 : 1;
}
