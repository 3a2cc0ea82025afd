/* Computes sum(clamp(a * x + y)) on the GPU if there is one, and on the CPU in any case.
 *
 *     cuda-dyn generate --libs cuda -o build
 *     cuda-dyn kernels kernels.cu -o build --name kernels
 *     cc main.c build/kernels.c build/cuda_dyn.c -Ibuild -I$CUDA_HOME/include
 */
#include <stdio.h>

#include "kernels.h"

enum { N = 100000, THREADS = 256 };

static const float a = 2.5f;
static const Range range = {10, 200};
static float x[N], y[N], on_cpu[N], on_gpu[N];

static double compute_on_cpu(void) {
    double total = 0;
    for (int i = 0; i < N; i++) {
        float value = a * x[i] + y[i];
        on_cpu[i] = value < range.low ? range.low : value > range.high ? range.high : value;
        total += on_cpu[i];
    }
    return total;
}

static CUdeviceptr upload(const void *data, size_t bytes) {
    CUdeviceptr copy = 0;
    cuMemAlloc_checked(&copy, bytes);
    cuMemcpyHtoD_checked(copy, data, bytes);
    return copy;
}

static double compute_on_gpu(CUdevice device) {
    cuda_dyn_set_error_handler(cuda_dyn_exit_on_error);
    CUcontext context = NULL;
    cuDevicePrimaryCtxRetain_checked(&context, device);
    cuCtxSetCurrent_checked(context);
    double total = 0;
    CUdeviceptr gpu_x = upload(x, sizeof x), gpu_y = upload(y, sizeof y);
    CUdeviceptr gpu_total = upload(&total, sizeof total);

    cuda_dyn_launch launch = cuda_dyn_launch_1d((N + THREADS - 1) / THREADS, THREADS);
    saxpy_launch(launch, N, a, (const float *)gpu_x, (float *)gpu_y);
    clamp_launch(launch, N, range, (float *)gpu_y);
    reduce_sum_float_256_launch(launch, N, (const float *)gpu_y, (double *)gpu_total);

    cuMemcpyDtoH_checked(on_gpu, gpu_y, sizeof on_gpu);
    cuMemcpyDtoH_checked(&total, gpu_total, sizeof total);
    cuMemFree_checked(gpu_x);
    cuMemFree_checked(gpu_y);
    cuMemFree_checked(gpu_total);
    cuDevicePrimaryCtxRelease_checked(device);
    return total;
}

int main(void) {
    /* Small whole numbers leave nothing to round, so the two results can be compared exactly. */
    for (int i = 0; i < N; i++) {
        x[i] = (float)(i % 101);
        y[i] = (float)(i % 7);
    }
    double expected = compute_on_cpu();
    CUdevice device = 0;
    if (cuInit(0) != CUDA_SUCCESS || cuDeviceGet(&device, 0) != CUDA_SUCCESS) {
        printf("No GPU, so the CPU did the work: sum %.1f\n", expected);
        return 0;
    }
    double total = compute_on_gpu(device);
    bool same = total == expected;
    for (int i = 0; i < N; i++)
        same = same && on_gpu[i] == on_cpu[i];
    printf("The GPU %s the CPU: sum %.1f\n", same ? "matches" : "differs from", total);
    return same ? 0 : 1;
}
